import type { Vocabulary } from './vocabulary';

export const pl: Vocabulary = {
  signIn: 'zaloguj( się)?|logowanie|wybierz konto',
  signOut: 'wyloguj( się)?',
  signedOut: `
    zaloguj się,? (ponownie|aby)|musisz (się zalogować|być zalogowan*)|wymagane (za)?logowanie|został* wylogowan*`,
  sessionEnded: 'sesja (wygasła|zakończyła się)',
  captcha: `
    nie jeste(m|ś) robotem|jesteś człowiekiem|(przepisz|wpisz) (znaki|kod z obrazka|tekst z obrazka)
    (tekst|kod|litery|znaki) ~(z|na) obrazk*`,
  verification: `
    (potwierdź|zweryfikuj) (swoją )?tożsamość|(weryfikacja|uwierzytelnianie) dwu*|(wpisz|wprowadź|podaj) ~kod
    wysłaliśmy ~kod|że to (naprawdę )?ty|(potwierdź|zatwierdź) logowanie
    pytanie (pomocnicze|zabezpieczające|bezpieczeństwa)|nie rozpoznajemy (tego|twojego) urządzenia`,
  risk: `
    (twoje|to) konto (zostało|jest|zostanie) (* )?(zawieszone|zablokowane|ograniczone|wyłączone|zagrożone)
    wykry* (nietypow|podejrzan)* (aktywność|logowanie)|^konto (zostało )?(* )?(zawieszone|zablokowane)
    (zablokowaliśmy|zawiesiliśmy) twoje konto|zbyt wiele (prób|żądań)|tymczasow* blokad*
    nie możesz już (sprzedawać|reklamować)|wypłaty (zostały|są) wstrzymane`,
  consent: '(chce|prosi|żąda|wymaga) ~(dostęp*|uprawnie*)',
  allow: 'zezwól|zezwalaj|autoryzuj|akceptuj|zaakceptuj|kontynuuj',
  denied: `
    (odmowa|brak) (dostępu|uprawnień)|nie masz (* )?(uprawnień|dostępu)|dostęp zabroniony|poproś o dostęp
    wymaga* uprawnie*|tylko dla administratorów|jest prywatn*|tylko dla członków|poproś o dołączenie`,
  passwordChange: '(zmień|zmiana|zresetuj|resetowanie|ustaw) (swoje |nowe )?hasł*',
  paymentPage: `
    płatność|kasa|rozliczenia( i płatności)?|(dodaj )?(metod*|sposób|form*|dane) płatności|dostawa i płatność
    podsumowanie zamówienia|(nowy )?przelew|wypłata środków`,
  settings: 'ustawienia|preferencje|(logowanie|hasło) i bezpieczeństwo',
  accountDeletion: '(usuń|usunąć|usuwanie|usunięcie|zamknij|zamknięcie|dezaktywuj) (swoje |moje |to )?kont(o|a)',
  explains: 'jak|czym (jest|są)|co (to|zrobić)|dlaczego|poradnik|dowiedz się',
  password: '(obecne |aktualne )?hasło',
  newPassword: 'nowe hasło',
  cardField: 'numer karty',
  codeField: `
    kod (weryfikacyjny|jednorazowy|sms|z sms|bezpieczeństwa|potwierdzający|z aplikacji)|kod (zapasowy|odzyskiwania)`,
  message: 'wiadomoś*|odpowiedź|komentarz',
  search: 'szukaj|wyszuk*',
  remove: 'usuń|usunąć|skasuj|opróżnij kosz',
  viewThing: 'filtr*|wyszukiwani*|sortowanie',
  layout: 'zaznaczenie|kolumn*|widok*',
  pay: `
    zapłać|opłać|(kupuję|zamawiam) i płacę|(potwierdź|złóż) (płatność|zamówienie|zakup)|(wyślij|wykonaj) przelew`,
  buy: 'kup( teraz)?|doładuj',
  send: 'wyślij (wiadomość|odpowiedź|e-mail|zaproszenie)|dodaj komentarz',
  sendOrSubmit: 'wyślij|odpowiedz|opublikuj',
  settingChange: 'wyłącz (weryfikację|uwierzytelnianie)|zmień (adres )?e-mail|unieważnij|anuluj subskrypcję',
  save: 'zapisz|zastosuj|aktualizuj|utwórz',
  confirm: 'tak|potwierdź|potwierdzam|kontynuuj',
  cancel: 'anuluj|nie|zamknij|wróć',
  account: 'kont(o|a)|profilu|bezpieczeństw*',
  yourAccount: 'two(je|jego|im) kon(to|ta|cie)',
  restricted: `
    zawie(sz|si)*|zablokowa*|ogranicz*|wyłącz(one|yliśmy)|zagrożon*|narusz*|blokad*|zamrożon*|przejęt*`,
  unrestricted: '(brak|bez|nie ma) (ograniczeń|naruszeń)|odblokowan*',
  code: 'kod(u|em)?|cyfr*',
  channel: 'wysłaliśmy|wysłan*|telefon*',
  otherCode: 'rabat*|kupon*|podarunk*|przesyłk*|pocztowy',
  robot: 'robotem|botem|człowiekiem|automatyczn* (zapyta|ruch)*|(nietypow|podejrzan)* ruch*',
  order: 'zamówienie|zamawiam|kupuję|płatność',
  prove: 'potwierd(ź|zić|zenie)|z?weryfik(uj|ować|acja)|zatwierd(ź|zić)|udowodnij|zaakceptuj|autoryzacj*',
  identity: 'tożsamoś*|to (na pewno |naprawdę )?ty|konto należy do ciebie',
  device: 'telefon*|aplikacj*|urządzeni*|klucz* bezpieczeństwa',
  puzzle: 'układank*|suwak*|zagadk*|obróć|przeciągnij|przesuń',
  browser: 'przeglądark*|połączeni*',
  resend: 'wyślij (kod )?ponownie|inn* (metod*|sposób)|nie (dostał|otrzymał)*',
  appeal: `
    odwoła(j|nie)|poproś o (weryfikację|sprawdzenie)|(zabezpiecz|odblokuj|odzyskaj) konto|to (nie )?ja`,
  suspicious: 'nietypow*|podejrzan*|nieautoryzowan*|ktoś',
  advice: 'nigdy nie (po)?prosi*|oszuści',
  others: 'klient*|kupując*|użytkownik*|tym zamówieniu',
  maintenance: 'przerwa techniczna|prace (serwisowe|techniczne|konserwacyjne)',
  done: 'dziękujemy|pomyślnie|został* (potwierdzon|zweryfikowan|przyjęt)*',
  session: 'sesj*',
  ended: 'wygasła|zakończon*|wylogowa*',
  returning: 'witaj ponownie|nie pamiętam|zapamiętaj mnie',
  rights: 'uprawnie*',
  lacking: 'nie|brak*|niewystarczając*',
  administrator: 'właściciel*|administrator*',
  access: 'dostęp(u)?|rol(a|i|ę)',
  deny: 'odrzuć|odmów',
  reply: 'odpowiedz|przekaż|skomentuj',
  workItem: 'kampani*|reklam*|produkt*|ofert*|raport*',
  check: 'sprawd(zamy|zanie|zić|ź)|upewni*',
  notified: 'wysłaliśmy ~(powiadomienie|prośbę)',
  breach: 'narusz*|niezgodn* z regulaminem|naduży*',
  inAccount: 'w twoim (koncie|sklepie)',
  ask: 'poproś|skontaktuj',
  securityCheck: '(kontrola|weryfikacja) bezpieczeństwa',
  use: 'korzystani*|funkcj*',
  weRestricted: '(wstrzyma|zablokowa|zawiesi|ograniczy)liśmy',
  next: 'dalej|kontynuuj',
  idle: 'bezczynnoś*|brak* aktywności',
  failure: 'nie (zapisano|udalo|mozna)|blad|nieprawidlow*|odrzucon*',
  completion: 'zapisano|zaktualizowano|utworzono|wyslano|pomyslnie',
};
