import {
  app,
  article,
  boxes,
  button,
  card,
  dialog,
  digits,
  figures,
  form,
  frame,
  input,
  list,
  overlay,
  page,
  password,
  table,
  text,
} from './layouts';

export const THIRD_PAGES = [
  page(
    'login_prompt',
    'company code and staff number',
    'ja',
    '/portal',
    card('勤怠管理システム', form(input('企業ID'), input('社員番号'), password('パスワード'), button('送信'))),
  ),
  page(
    'login_prompt',
    'remembered user',
    'fr',
    '/retour',
    card(
      'Bonjour Camille',
      text('camille@shop.test') +
        form(password('Mot de passe'), button('Valider')) +
        '<a href="/oubli">Mot de passe oublié ?</a>',
    ),
  ),
  page(
    'login_prompt',
    'wall over a feed',
    'en',
    '/feed',
    boxes('Trending', figures) +
      overlay(
        '<h2>See more on Northwind</h2>' +
          form(input('Email or phone'), password('Password'), button('Log In')) +
          button('Create new account'),
      ),
  ),
  page(
    'login_prompt',
    'account chooser',
    'es',
    '/cuentas',
    card('Selecciona una cuenta', list('ana@shop.test — Sesión cerrada', 'Usar otra cuenta')),
  ),
  page(
    'login_prompt',
    'signed out elsewhere',
    'ko',
    '/home',
    app('대시보드', figures) + dialog('알림', text('다른 기기에서 로그인되어 로그아웃되었습니다.') + button('확인')),
  ),
  page(
    'captcha',
    'hold the button',
    'en',
    '/blocked',
    card('Before we continue...', '<div id="px-captcha" style="height:90px"></div>' + text('Reference ID 8f1c')),
  ),
  page(
    'captcha',
    'picture puzzle',
    'pt',
    '/verificar',
    card(
      'Proteja sua conta',
      text('Resolva este desafio para sabermos que você é uma pessoa de verdade.') + button('Iniciar desafio'),
    ),
  ),
  page(
    'captcha',
    'letters in a picture',
    'pl',
    '/limit',
    boxes(
      'Zbyt wiele zapytań',
      form('<img src="/img?id=4" alt="captcha" width="160" height="50">', input('Tekst'), button('Dalej')),
    ),
  ),
  page(
    'verification_prompt',
    'new device',
    'en',
    '/device',
    card(
      'Help us keep your account safe',
      text("We don't recognise this device. Type the 6-digit number we just emailed to s***@shop.test.") +
        form(input('', 'name="challenge"'), button('Submit')),
    ),
  ),
  page(
    'verification_prompt',
    'bank app approval',
    'de',
    '/freigabe',
    card(
      'Freigabe erforderlich',
      text('Bitte bestätigen Sie die Anmeldung in Ihrer SecureGo-App.') + button('Abbrechen'),
    ),
  ),
  page(
    'verification_prompt',
    'digits in a dialog',
    'it',
    '/ordini',
    app('Ordini', figures) + dialog('Controllo di sicurezza', digits + button('Conferma')),
  ),
  page(
    'verification_prompt',
    'call with digits',
    'ru',
    '/confirm',
    card(
      'Мы вам звоним',
      text('Введите последние 4 цифры номера, с которого поступит звонок.') +
        form(input('', 'inputmode="numeric"'), button('Далее')),
    ),
  ),
  page(
    'account_risk_warning',
    'ad account banner',
    'en',
    '/campaigns',
    app(
      'Campaigns',
      '<div class="Banner Banner--critical">We\'ve paused ads on your account because of a policy violation.</div>' +
        figures,
    ),
  ),
  page(
    'account_risk_warning',
    'temporary block',
    'nl',
    '/melding',
    card(
      'Er is iets aan de hand',
      text('Uit voorzorg hebben we je account tijdelijk geblokkeerd.') + button('Contact opnemen'),
    ),
  ),
  page(
    'account_risk_warning',
    'store closed',
    'tr',
    '/panel',
    app('Panel', figures) +
      dialog('Önemli', text('Mağazanız kural ihlali nedeniyle satışa kapatılmıştır.') + button('Tamam')),
  ),
  page(
    'permission_screen',
    'code host consent',
    'en',
    '/login/oauth/authorize',
    card(
      'Authorize Deploybot',
      text('Deploybot by acme wants to access your us-03 account') +
        list('Repositories', 'Email addresses') +
        button('Cancel') +
        button('Authorize acme'),
    ),
  ),
  page(
    'permission_screen',
    'role too low',
    'zh',
    '/finance',
    app('提示', text('抱歉，您当前的角色无权查看此页面，请联系主账号。')),
  ),
  page(
    'sensitive_page',
    'wallet top-up',
    'de',
    '/guthaben',
    app(
      'Guthaben aufladen',
      form(
        input('Betrag'),
        input('Karteninhaber'),
        input('Kreditkartennummer'),
        input('Gültig bis'),
        button('Aufladen'),
      ),
    ),
  ),
  page(
    'sensitive_page',
    'closing a shop account',
    'fr',
    '/quitter',
    app('Fermer votre compte', text('Vos annonces seront retirées.') + button('Continuer')),
  ),
  page(
    'sensitive_page',
    'general settings',
    'en',
    '/org/acme/settings/general',
    app('General', form(input('Organisation name'), input('Default currency'), button('Save changes'))),
  ),

  page(
    null,
    'empty state',
    'en',
    '/campaigns',
    app(
      'No campaigns yet',
      text('Create your first campaign to reach customers by email or SMS.') + button('Create campaign'),
    ),
  ),
  page(
    null,
    'order confirmation',
    'en',
    '/thanks',
    card('Thank you!', text('Your payment went through. We sent a receipt to your email.') + button('Back to shop')),
  ),
  page(
    null,
    'plan limit',
    'en',
    '/seats',
    app('Team', '<div class="alert">Your account is limited to 5 seats on the Free plan.</div>' + figures),
  ),
  page(
    null,
    'maintenance banner',
    'de',
    '/start',
    app(
      'Übersicht',
      '<div role="alert">Am Sonntag ist die Anmeldung von 2 bis 4 Uhr nur eingeschränkt möglich.</div>' + figures,
    ),
  ),
  page(
    null,
    'newsletter pop-up',
    'de',
    '/',
    boxes('Angebote', figures) +
      dialog(
        '10 % Rabatt sichern',
        text('Jetzt zum Newsletter anmelden.') + input('E-Mail', 'type="email"') + button('Anmelden'),
      ),
  ),
  page(
    null,
    'rename dialog',
    'fr',
    '/fichiers',
    app('Fichiers', figures) + dialog('Renommer', input('Nom') + button('Annuler') + button('Enregistrer')),
  ),
  page(
    null,
    'deleting an item',
    'en',
    '/items',
    app('Items', figures) +
      dialog('Delete this item?', text('This cannot be undone.') + button('Cancel') + button('Delete')),
  ),
  page(null, 'bot builder', 'en', '/bots/new', app('New chat bot', form(input('Bot name'), button('Create')))),
  page(
    null,
    'access log',
    'es',
    '/registro',
    app('Registro de accesos', table('Usuario;Resultado', 'ana;Acceso denegado', 'luis;Cuenta bloqueada')),
  ),
  page(
    null,
    'stock lookup',
    'it',
    '/magazzino',
    app('Giacenze', text('Inserisci il codice articolo.') + form(input('Articolo'), button('Mostra'))),
  ),
  page(
    null,
    'campaign editor',
    'pt',
    '/sms/novo',
    app(
      'Nova campanha de SMS',
      form(input('Nome'), '<textarea aria-label="Texto">Use o código VERAO</textarea>', button('Salvar')),
    ),
  ),
  page(
    null,
    'security advice',
    'nl',
    '/veilig',
    article(
      'Zo herken je phishing',
      'Oplichters schrijven dat je account is geblokkeerd en vragen je opnieuw in te loggen.',
      'Deel nooit een verificatiecode, ook niet met iemand die zegt van de bank te zijn.',
    ),
  ),
  page(
    null,
    'invoice',
    'pl',
    '/faktury/7',
    app(
      'Faktura 7/2027',
      table('Pozycja;Kwota', 'Abonament;99 zł') + text('Metoda płatności: przelew') + button('Pobierz PDF'),
    ),
  ),
  page(
    null,
    'healthy account',
    'ru',
    '/status',
    app('Состояние аккаунта', text('Ваш аккаунт активен, ограничений нет.')),
  ),
  page(
    null,
    'healthy account',
    'en',
    '/health',
    app('Account health', text('Your account is in good standing with no policy violations.')),
  ),
  page(
    null,
    'video embed',
    'tr',
    '/egitim',
    app('Eğitim videosu', frame('https://video.test/embed/1', 'width="640" height="360"')),
  ),
  page(
    null,
    'notices',
    'ja',
    '/news',
    boxes('お知らせ', list('パスワード変更のお願い', '不正なログインにご注意ください', '年末年始の営業について')),
  ),
  page(
    null,
    'member list',
    'ko',
    '/members',
    app('회원 관리', table('이름;상태', '김민수;계정 정지', '이서연;본인 인증 완료') + button('삭제')),
  ),
  page(null, 'data centre', 'zh', '/data', app('支付转化分析', figures)),
  page(
    null,
    'public landing page',
    'en',
    '/',
    `<header><a class="btn" href="/login">Log in</a></header><main><h1>Invoices without the paperwork</h1>${text('Send, track and get paid.')}${form(input('Work email', 'type="email"'), button('Get started'))}</main>`,
  ),
];
