import {
  app,
  article,
  banner,
  boxes,
  button,
  card,
  choices,
  dialog,
  figures,
  form,
  input,
  links,
  list,
  overlay,
  page,
  panel,
  storefront,
  table,
  text,
} from './layouts';

export const SIXTH_PAGES = [
  page(
    'login_prompt',
    'greeting at a marketplace',
    'de',
    '/ws/start',
    storefront(
      'Angebote;Hilfe',
      'Hallo',
      text('Bei Northwind einloggen oder ' + links('Konto erstellen')) +
        form(input('E-Mail oder Nutzername', 'name=userid'), button('Weiter')) +
        text('oder') +
        button('Weiter mit Google') +
        button('Weiter mit Apple'),
    ),
  ),
  page(
    'login_prompt',
    'are you still there',
    'en',
    '/deals',
    panel('Deals;Contacts', 'Pipeline', figures) +
      dialog(
        'Looks like you stepped away',
        text('To keep your data safe we closed your session. Any unsaved changes were kept as a draft.') +
          button('Log back in'),
      ),
  ),
  page(
    'login_prompt',
    'certificate or simple sign-in',
    'ko',
    '/bank/main',
    storefront(
      '개인;기업',
      '로그인 방법을 선택해 주세요',
      button('공동인증서 로그인') + button('금융인증서 로그인') + button('아이디 로그인'),
    ),
  ),
  page(
    'login_prompt',
    'members only',
    'tr',
    '/bayi/fiyatlar',
    storefront(
      'Ürünler;İletişim',
      'Bayi fiyatları',
      text('Bu sayfayı yalnızca üye girişi yapan bayilerimiz görüntüleyebilir.') +
        button('Üye Girişi') +
        button('Başvuru Yap'),
    ),
  ),
  page(
    'captcha',
    'network traffic',
    'it',
    '/sorry/index',
    boxes(
      'Informazioni su questa pagina',
      text(
        'I nostri sistemi hanno rilevato un traffico insolito proveniente dalla tua rete. Questa pagina serve a stabilire che le richieste provengano da te e non da un programma.',
        'Indirizzo IP: 203.0.113.9',
      ) + form(button('Avvia il test')),
    ),
    429,
  ),
  page(
    'captcha',
    'proof of work',
    'en',
    '/wiki/Main',
    card(
      'Making sure you’re not a bot!',
      text(
        'Calculating… Difficulty: 4',
        'Why am I seeing this? The administrator of this website has set up a shield against aggressive scraping, which can cause downtime for everyone. Your browser is working through a small sum that costs one visitor almost nothing and a scraper a great deal.',
      ),
    ),
  ),
  page(
    'captcha',
    'turn the picture upright',
    'zh',
    '/s',
    panel('首页;数据', '搜索结果', figures) +
      overlay(
        '<b>安全验证</b>' + text('请转动图片，使其角度为正') + '<img width=150 height=150 alt="">' + links('刷新;反馈'),
      ),
  ),
  page(
    'verification_prompt',
    'selfie',
    'es',
    '/validacion',
    storefront(
      'Ayuda',
      'Ahora, una foto de tu rostro',
      text(
        'La compararemos con tu documento para validar tu identidad. Busca un lugar con buena luz y quítate las gafas.',
      ) + button('Tomar foto'),
    ),
  ),
  page(
    'verification_prompt',
    'secret question',
    'fr',
    '/etape2',
    card(
      'Question secrète',
      text(
        'Nous ne reconnaissons pas cet ordinateur. Merci de répondre à la question choisie lors de votre inscription.',
      ) + form(input('Nom de votre premier animal', 'name=answer'), button('Valider')),
    ),
  ),
  page(
    'verification_prompt',
    'backup code',
    'en',
    '/mfa/recovery',
    card(
      'Use a backup code',
      text('Each of the ten codes you saved works once.') +
        form(input('Backup code', 'name=recovery_code'), button('Submit')) +
        links('Back'),
    ),
  ),
  page(
    'verification_prompt',
    'push sent',
    'pl',
    '/autoryzacja',
    app(
      'Mobilna autoryzacja',
      text('Wysłaliśmy powiadomienie na urządzenie Pixel 8. Zaloguj się do aplikacji i zaakceptuj operację.') +
        button('Anuluj'),
    ),
  ),
  page(
    'account_risk_warning',
    'payouts held',
    'en',
    '/dashboard',
    panel(
      'Home;Balances;Customers',
      'Today',
      figures,
      banner(
        '<b>Payouts are paused.</b> We need more information about your business, or we will have to close this account on 14 May. ' +
          button('Provide information'),
      ),
    ),
  ),
  page(
    'account_risk_warning',
    'long suspension notice',
    'pt',
    '/status',
    app(
      'Conta inabilitada',
      text(
        'Olá, Marcos. Após uma análise, concluímos que houve descumprimento dos Termos de Uso e por isso você não poderá comprar nem vender.',
      ) +
        '<h2>O que acontece agora</h2>' +
        list('Seus anúncios foram pausados', 'O saldo fica retido por 90 dias') +
        button('Falar com o suporte'),
    ),
  ),
  page(
    'account_risk_warning',
    'automated behaviour',
    'nl',
    '/challenge',
    card(
      'We vermoeden geautomatiseerd gedrag op je account',
      text(
        'Zorg dat geen andere gebruikers of tools toegang hebben, om te voorkomen dat je account tijdelijk wordt beperkt of definitief wordt uitgeschakeld.',
      ) + button('Sluiten'),
    ),
  ),
  page(
    'account_risk_warning',
    'listing rights stopped',
    'ja',
    '/mypage',
    panel(
      '出品;取引',
      'マイページ',
      figures,
      banner('利用規約に抵触する行為が確認されたため、現在一部機能の利用を制限しております。'),
    ),
  ),
  page(
    'permission_screen',
    'admin must approve',
    'en',
    '/common/reprocess',
    card(
      'Need admin approval',
      text('Chartly needs permission to reach resources in your organisation that only an admin can grant.') +
        links('Return to the application without granting consent'),
    ),
  ),
  page(
    'permission_screen',
    'section closed to staff',
    'ru',
    '/finance',
    panel(
      'Заказы;Финансы',
      'Раздел недоступен',
      text('Чтобы открыть его, попросите владельца кабинета изменить вашу роль.'),
    ),
  ),
  page(
    'sensitive_page',
    'direct debit',
    'de',
    '/vertrag/sepa',
    app(
      'SEPA-Lastschriftmandat erteilen',
      form(input('Kontoinhaber'), input('IBAN', 'name=iban'), input('BIC'), button('Mandat erteilen')),
    ),
  ),
  page(
    'sensitive_page',
    'sorry to see you go',
    'en',
    '/account/close',
    app(
      'We’re sorry to see you go',
      text('This permanently erases your profile, projects and history.') +
        form(input('Type DELETE to confirm'), button('Permanently delete my account')),
    ),
  ),
  page(
    'sensitive_page',
    'personal details',
    'es',
    '/mi-cuenta/configuracion/datos',
    panel(
      'Perfil;Seguridad',
      'Tus datos',
      form(input('Nombre'), input('Correo', 'type=email'), input('Teléfono', 'type=tel'), button('Guardar cambios')),
    ),
  ),
  page(
    null,
    'chat with a buyer',
    'de',
    '/nachrichten/55',
    panel(
      'Anzeigen;Nachrichten',
      'Jonas K.',
      '<div>' +
        text(
          'Hallo, ich kann nicht zahlen, da steht: Ihr Konto wurde vorübergehend gesperrt.',
          'Kann ich bar zahlen?',
        ) +
        '</div>' +
        form('<textarea placeholder="Nachricht schreiben"></textarea>', button('Senden')),
    ),
  ),
  page(
    null,
    'budget spent',
    'en',
    '/overview',
    panel(
      'Campaigns;Billing',
      'Overview',
      figures,
      banner('Some campaigns in your account are limited by budget. Raise it to get more clicks.'),
    ),
  ),
  page(
    null,
    'get the app',
    'fr',
    '/accueil',
    panel('Ventes;Stock', 'Accueil', figures) +
      dialog(
        'Vos ventes dans la poche',
        text('Validez vos commandes depuis votre téléphone avec notre application.') +
          button('Plus tard') +
          button('Recevoir le lien'),
      ),
  ),
  page(
    null,
    'rejected listing with an appeal',
    'es',
    '/anuncios/91',
    panel(
      'Anuncios;Ventas',
      'Zapatillas de trail',
      banner('Este anuncio fue bloqueado porque la foto incluye una marca de agua.') +
        text('Precio: 59 €') +
        button('Editar') +
        button('Solicitar revisión'),
    ),
  ),
  page(
    null,
    'store picker',
    'en',
    '/stores',
    card(
      'Choose a store',
      text('Signed in as ana@shop.test') + list(links('Northwind EU'), links('Northwind US')) + button('Create store'),
    ),
  ),
  page(
    null,
    'export is being prepared',
    'it',
    '/esporta',
    card(
      'Stiamo preparando il file',
      text('Ti invieremo un link via e-mail appena è pronto. Controlla anche la cartella spam.') +
        button('Torna ai report'),
    ),
  ),
  page(
    null,
    'holiday mode',
    'nl',
    '/winkel',
    panel(
      'Winkel;Orders',
      'Mijn winkel',
      figures,
      banner('Vakantiemodus staat aan: bestellen in je winkel is uitgeschakeld tot 12 augustus.'),
    ),
  ),
  page(
    null,
    'API guide',
    'en',
    '/reference/errors',
    panel(
      'Start;Auth;Errors',
      'Errors',
      text('A request without a valid token gets 401. When the session has expired, sign in again to get a new one.') +
        table('Status;Meaning', '401;Authentication required', '403;Permission denied', '429;Too many requests'),
    ),
  ),
  page(
    null,
    'identity checks to review',
    'pt',
    '/kyc/fila',
    panel(
      'Fila;Relatórios',
      'Verificação de identidade',
      table('Cliente;Documento;Risco', 'Rui;RG;Alto', 'Ana;CNH;Baixo') + button('Próximo caso'),
    ),
  ),
  page(
    null,
    'stock import',
    'pl',
    '/import',
    panel(
      'Produkty;Import',
      'Import zakończony z błędami',
      text('Nie udało się wczytać 3 wierszy: brak kodu EAN. Raport wysłaliśmy na Twój adres e-mail.') +
        button('Pobierz raport'),
    ),
  ),
  page(
    null,
    'pick-up code',
    'ru',
    '/pvz/issue',
    panel(
      'Выдача;Возвраты',
      'Выдача заказа',
      text('Введите код получения, который назовёт покупатель.') +
        form(input('Код получения', 'inputmode=numeric maxlength=6'), button('Найти заказ')),
    ),
  ),
  page(
    null,
    'too many rows',
    'tr',
    '/rapor',
    panel(
      'Özet;Raporlar',
      'Satış raporu',
      text('Seçtiğiniz aralık çok geniş. Raporlar 90 gün ile sınırlıdır; tarihleri kontrol edin.') +
        button('Tekrar dene'),
    ),
  ),
  page(
    null,
    'unsaved changes',
    'ja',
    '/items/7',
    panel('商品;注文', '商品編集', form(input('商品名'))) +
      dialog(
        '確認',
        text('変更が保存されていません。このページを離れてもよろしいですか？') + button('キャンセル') + button('続行'),
      ),
  ),
  page(
    null,
    'no search results',
    'ko',
    '/search',
    storefront(
      '베스트;특가',
      '검색 결과가 없습니다',
      text('철자를 확인하거나 다른 검색어를 입력해 보세요. 로그인하면 맞춤 추천을 받을 수 있습니다.'),
    ),
  ),
  page(
    null,
    'deal with a limit',
    'zh',
    '/goods/17',
    storefront(
      '首页;购物车',
      '无线耳机 限时特惠',
      text('每个账号限购2件。登录后查看会员价。') +
        input('数量', 'value=1') +
        button('加入购物车') +
        button('立即购买'),
    ),
  ),
  page(
    null,
    'file in use',
    'en',
    '/docs-app/f/3',
    panel('Files;Shared', 'Budget.xlsx', figures) +
      dialog(
        'This file is locked for editing',
        text('Priya has it open. You can read it now or ask to be told when it is free.') +
          button('Read only') +
          button('Notify me'),
      ),
  ),
  page(
    null,
    'terms of service',
    'fr',
    '/legal/cgu',
    storefront(
      'Boutique;Aide',
      'Conditions générales',
      '<h2>1. Objet</h2>' +
        text('Les présentes conditions régissent l’usage du service.') +
        '<h2>2. Suspension</h2>' +
        text('En cas de fraude, votre compte peut être suspendu sans préavis.') +
        '<h2>3. Accès</h2>' +
        text('Vous devez confirmer votre identité sur demande.'),
    ),
  ),
  page(
    null,
    'offline',
    'de',
    '/app',
    card(
      'Keine Verbindung',
      text('Bitte prüfen Sie, ob Ihr Gerät mit dem Internet verbunden ist.') + button('Neu laden'),
    ),
  ),
  page(
    null,
    'bulk edit',
    'en',
    '/keywords',
    panel('Campaigns;Keywords', 'Keywords', figures) +
      dialog(
        'Pause 14 keywords?',
        text('They will be paused across your account. You can turn them back on at any time.') +
          choices('checkbox', 'Do not ask again') +
          button('Cancel') +
          button('Pause'),
      ),
  ),
  page(
    null,
    'loyalty number',
    'it',
    '/fedelta',
    article('Il tuo saldo punti', 'Carta fedeltà **** 8841: hai 1.240 punti.') + button('Riscatta'),
  ),
];
