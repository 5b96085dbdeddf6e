import type { Vocabulary } from './vocabulary';

export const tr: Vocabulary = {
  signIn: 'giriş(i| yap*)?$|giriş yap*|oturum aç*|hesap seçin',
  signOut: 'çıkış( yap)?|oturumu kapat',
  signedOut: `
    (tekrar|yeniden|lütfen|için) (giriş yap|oturum aç)*|(giriş yapma|oturum açma)* gerek*|oturumunuz kapatıldı`,
  sessionEnded: 'oturum* (süresi )?(doldu|sona erdi|zaman aşımına)',
  captcha: `
    robot (değilim|olmadığınızı)|insan olduğunuzu|(resimdeki|görseldeki) (karakterleri|kodu)
    (resim|görsel)* (metni|harfleri)`,
  verification: `
    kimliğinizi (doğrula|onayla)*|iki (adımlı|faktörlü|aşamalı) (kimlik )?doğrulama|kodu girin|kod* gönder(dik|ildi)
    siz olduğunuzu|girişi* onayla*|(güvenlik sorusu|gizli soru)*|cihazı* tanı(yamadık|mıyoruz)`,
  risk: `
    hesabınız ~(askıya alın|kilitlen|kısıtlan|engellen|devre dışı bırakıl|dondurul)*
    (olağan ?dışı|şüpheli) (bir )?(etkinlik|hareket|aktivite|işlem)* (tespit|algıla)*
    ^hesap (askıya alındı|kilitlendi)|çok fazla (deneme|istek|hatalı)|geçici olarak engellendiniz
    ödemeleriniz ~(durdurul|askıya alın)*`,
  consent: 'erişmek istiyor|(erişim|izin|izni)* (izni )?(istiyor|talep ediyor)',
  allow: 'izin ver|yetkilendir|kabul et|onayla|devam',
  denied: `
    erişim (reddedildi|engellendi)|(yetkiniz|izniniz) (yok*|bulunm*)|erişim (iste|talep et)*|(izin|yetki) gerek*
    yetkisiz|yalnızca üye*|katılma isteği`,
  passwordChange: '(şifre|parola)* (değiştir|sıfırla|güncelle|yenile)*',
  paymentPage: `
    ödeme|faturalandırma|ödeme (yöntem|bilgi|seçenek)*( ekle)?|siparişi tamamla|para (transferi|gönder)|havale
    para çek(me)?`,
  settings: 'ayarlar*|tercihler*|(giriş|şifre) ve güvenlik',
  accountDeletion: `
    hesa(bı|bımı|bınızı|p) (kalıcı olarak )?(sil|silin|silme|silmek|kapat|kapatın|kapatma|dondur)`,
  explains: 'nasıl|nedir|neden|rehber*|kılavuz*|ipuçları|daha fazla bilgi',
  password: '(mevcut )?(şifre|parola)(niz|nız)?',
  newPassword: 'yeni (şifre|parola)*',
  cardField: 'kart numarası*',
  codeField: '(doğrulama|güvenlik|onay|sms) kodu*|tek kullanımlık (şifre|kod)|(yedek kod|kurtarma kodu)*',
  message: 'mesaj*|yanıt*|yorum*',
  search: 'ara|arama',
  remove: 'sil|silin|silmek|kaldır|kaldırmak|silinecek*|çöp kutusunu boşalt',
  viewThing: 'filtre*|arama*|çerez*',
  layout: 'seçimi|sütun*|görünüm*',
  pay: 'öde$|ödeme(yi)? (yap|onayla|tamamla)|siparişi (onayla|ver|tamamla)|para gönder',
  buy: 'satın al|hemen al|bakiye yükle',
  send: '(mesaj|yanıt|e-posta|yorum|davet)* gönder',
  sendOrSubmit: 'gönder|yanıtla|paylaş',
  settingChange: 'iki (adımlı|faktörlü)~(kapat|devre dışı bırak)|e-posta* değiştir|aboneliği iptal et',
  save: 'kaydet|uygula|güncelle|oluştur',
  confirm: 'evet|tamam|onayla|devam( et)?',
  cancel: 'iptal|vazgeç|hayır|kapat|geri',
  account: 'hesap|güvenlik|bildirim',
  yourAccount: '(hesabınız|mağazanız)*',
  restricted: 'askıya|kilitlen*|kısıtla*|engellen*|devre dışı|dondurul*|bloke|ihlal|kapatıl*',
  unrestricted: '(kısıtlama|ihlal) (yok*|bulunm*)|yeniden açıldı',
  code: 'kod(u|unu)|şifreyi|haneli',
  channel: 'gönderilen|gönderdi*|telefon*|doğrulama|e-posta*',
  otherCode: 'indirim|hediye|kargo|posta kodu|bülten*',
  robot: 'insan|otomatik (istek|trafik)*|gerçek bir kişi|(olağan ?dışı|şüpheli) trafik',
  order: 'sipariş*|ödeme*',
  prove: 'doğrula(yın|ma|mak|yalım)?|onay(la|layın|ı)?|kanıtla*',
  identity: 'kimli(k|ği)*|siz olduğunuz*|size ait',
  device: 'telefon*|uygulama*|cihaz*|mobil|güvenlik anahtar*',
  puzzle: 'bulmaca*|yapboz*|kaydırıcı*|döndür*|sürükle*|kaydır*',
  browser: 'tarayıcı*|bağlantı*',
  resend: '(tekrar|yeniden) gönder|başka bir (yöntem|yol)*|gelmedi|almadı*',
  appeal: 'itiraz*|inceleme (iste|talep)*|hesabı* (güvenceye|koru|kurtar)*|bendim|ben değildim',
  suspicious: 'şüpheli|olağan ?dışı|başka biri*',
  advice: 'asla ~(istemez|istemeyiz|paylaşmayın)|dolandırıcı*',
  others: 'müşteri*|alıcı*|kullanıcı*|bu sipariş*',
  maintenance: 'bakım*',
  done: 'teşekkür*|başarı(lı|yla)|tamamlandı|doğrulandı|alındı$',
  session: 'oturum*',
  ended: 'doldu|dolmuş*|sona erdi|sonlandırıl*',
  returning: 'tekrar hoş geldiniz|unuttum|beni hatırla',
  rights: 'yetki*|izni*',
  lacking: 'yok*|değil*|bulunm*|yetersiz',
  administrator: 'yönetici*',
  access: 'erişim*|erişme*|rol(ü|ünüz)*',
  deny: 'reddet',
  reply: 'yanıtla|ilet|yorum yap',
  workItem: 'kampanya*|reklam*|ürün*|ilan*|rapor*',
  check: 'kontrol*',
  notified: 'bildirim* gönder(dik|ildi)',
  breach: 'ihlal*|aykırı|kötüye kullan*',
  inAccount: '(hesabınızdaki|mağazanızdaki)',
  ask: 'başvurun|iletişime geçin|isteyin',
  securityCheck: 'güvenlik (kontrolü|doğrulaması)',
  use: 'kullanım*|özellik*',
  weRestricted: 'askıya aldık|kısıtladık|engelledik|kilitledik|dondurduk',
  next: 'ileri|devam( et)?',
  idle: 'işlem yap*madığı*|hareketsizlik*',
  failure: 'kaydedilemedi|hata|basarisiz|gecersiz|reddedildi',
  completion: 'kaydedildi|guncellendi|olusturuldu|gonderildi|basariyla',
};
