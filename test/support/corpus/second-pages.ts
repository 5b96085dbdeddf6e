import {
  app,
  article,
  boxes,
  button,
  card,
  dialog,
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

const tiles = (...pairs: string[]) =>
  `<section>${pairs.map((pair) => `<div class="tile"><span>${pair.replace(';', '</span><b>')}</b></div>`).join('')}</section>`;

export const SECOND_PAGES = [
  page(
    'login_prompt',
    'split screen with a sales pitch',
    'en',
    '/account',
    `<div style="display:flex"><section><h1>Grow faster with Northwind</h1>${text('Join 40,000 teams who run their shops with us.')}${list('Live stock', 'One inbox', 'Fast payouts', 'Reports', 'Apps', 'Support')}</section><section>${form(input('Work email'), password('Password'), input('Keep me signed in', 'type="checkbox"'), button('Continue'))}</section></div>`,
  ),
  page(
    'login_prompt',
    'bank with three fields',
    'pt',
    '/ib',
    card('Internet Banking', form(input('Agência'), input('Conta'), password('Senha eletrônica'), button('Acessar'))),
  ),
  page(
    'login_prompt',
    'scan to sign in',
    'zh',
    '/passport',
    card(
      '扫码登录',
      '<canvas width="160" height="160"></canvas>' + text('打开手机App扫一扫') + '<a href="#">密码登录</a>',
    ),
  ),
  page(
    'login_prompt',
    'idle timeout',
    'nl',
    '/overzicht',
    app('Overzicht', figures) +
      overlay(
        '<h3>Je bent automatisch uitgelogd</h3>' + text('Je was 15 minuten niet actief.') + button('Opnieuw inloggen'),
      ),
  ),
  page(
    'login_prompt',
    'phone number first',
    'ru',
    '/auth',
    card('Вход в личный кабинет', form(input('Телефон', 'type="tel"'), button('Получить код'))),
  ),
  page(
    'login_prompt',
    'link by email',
    'it',
    '/entra',
    card(
      'Ciao di nuovo!',
      text('Ti mandiamo un link per accedere, senza password.') +
        form(input('Email', 'type="email"'), button('Inviami il link di accesso')),
    ),
  ),
  page(
    'captcha',
    'shop robot check',
    'en',
    '/errors/validate',
    `<h4>Enter the characters you see below</h4>${text("Sorry, we just need to make sure you're not a robot.")}${form('<img src="/x.jpg" width="200" height="70">', input('', 'name="field-keywords"'), button('Continue shopping'))}`,
  ),
  page(
    'captcha',
    'full-page vendor frame',
    'fr',
    '/annonces',
    frame('https://geo.captcha-delivery.com/captcha/?cid=1', 'width="1200" height="700"'),
    403,
  ),
  page(
    'captcha',
    'sum to solve',
    'de',
    '/pruefung',
    boxes(
      'Spamschutz',
      text('Bitte lösen Sie die Rechenaufgabe, um zu zeigen, dass Sie kein Bot sind.') +
        form(input('Was ist 4 + 7?'), button('Weiter')),
    ),
  ),
  page(
    'captcha',
    'managed challenge',
    'ko',
    '/',
    '<h1>shop.test</h1><h2>아래 작업을 완료하여 사람인지 확인하십시오.</h2><div class="cf-turnstile" style="width:300px;height:65px"></div>',
    403,
  ),
  page(
    'verification_prompt',
    'number matching',
    'en',
    '/common/sas',
    card(
      'Approve sign in request',
      text('Open your Authenticator app, and enter the number shown to sign in.', '<b>42</b>') +
        "<a href='#'>I can't use my app right now</a>",
    ),
  ),
  page(
    'verification_prompt',
    'choice of channel',
    'es',
    '/desafio',
    card(
      'Necesitamos confirmar que la cuenta es tuya',
      text('Elige cómo quieres recibir el código.') +
        form(input('SMS al ***421', 'type="radio"'), input('WhatsApp', 'type="radio"'), button('Continuar')),
    ),
  ),
  page(
    'verification_prompt',
    'code by email',
    'ja',
    '/challenge',
    card(
      '追加認証',
      text('ご登録のメールアドレスに届いた6桁の数字を入力してください。') +
        form(input('', 'name="pin" inputmode="numeric" maxlength="6"'), button('次へ')),
    ),
  ),
  page(
    'verification_prompt',
    'bank text message',
    'tr',
    '/onay',
    boxes(
      'SMS Doğrulama',
      text('Cep telefonunuza gönderilen şifreyi giriniz. Kalan süre: 180 sn') +
        form(input('SMS Şifresi', 'maxlength="6"'), button('Devam')),
    ),
  ),
  page(
    'account_risk_warning',
    'seller deactivation banner',
    'en',
    '/home',
    app(
      'Seller home',
      `<div class="kat-alert-danger"><b>Your account is at risk of deactivation.</b> Review your account health.</div>${tiles('Orders;12', 'Sales;$340', 'Returns;1')}${figures}`,
    ),
  ),
  page(
    'account_risk_warning',
    'action limit',
    'pl',
    '/',
    app('Aktualności', figures) +
      dialog(
        'Spróbuj ponownie później',
        text('Tymczasowo ograniczyliśmy niektóre funkcje Twojego konta, aby chronić społeczność.') + button('OK'),
      ),
  ),
  page(
    'account_risk_warning',
    'policy hold',
    'pt',
    '/aviso',
    boxes(
      'Sua conta está temporariamente suspensa',
      text('Encontramos anúncios que não cumprem nossas políticas.') + button('Pedir revisão'),
    ),
  ),
  page(
    'permission_screen',
    'app installation',
    'en',
    '/apps/install',
    app(
      'Install Stocky',
      text('This app needs access to:') +
        list('Products', 'Orders', 'Customers', 'Locations') +
        button('Cancel') +
        button('Install'),
    ),
  ),
  page(
    'permission_screen',
    'request access',
    'fr',
    '/d/1',
    card(
      'Une autorisation est nécessaire',
      text("Demandez l'accès ou changez de compte.") + button("Demander l'accès"),
    ),
  ),
  page(
    'permission_screen',
    'consent',
    'ja',
    '/oauth/authorize',
    card(
      'Reportly があなたのアカウントへのアクセスを求めています',
      list('プロフィール', '注文履歴') + button('拒否') + button('許可する'),
    ),
  ),
  page(
    'sensitive_page',
    'order review with a stored card',
    'es',
    '/compra/3',
    app(
      'Revisa y confirma tu compra',
      table('Producto;Precio', 'Lámpara;39 €', 'Envío;4 €') +
        text('Visa terminada en 4242') +
        button('Confirmar compra'),
    ),
  ),
  page(
    'sensitive_page',
    'leaving the service',
    'ko',
    '/mypage/leave',
    app(
      '회원 탈퇴 안내',
      text('탈퇴 시 모든 정보가 삭제됩니다.') + form(input('동의합니다', 'type="checkbox"'), button('탈퇴')),
    ),
  ),
  page(
    'sensitive_page',
    'notification settings',
    'de',
    '/einstellungen/benachrichtigungen',
    app(
      'Benachrichtigungen',
      form(
        input('Newsletter', 'type="checkbox"'),
        input('Rechnungen per Post', 'type="checkbox"'),
        button('Änderungen speichern'),
      ),
    ),
  ),
  page(
    'sensitive_page',
    'expired password',
    'ru',
    '/pwd',
    card(
      'Срок действия пароля истёк',
      form(password('Придумайте пароль'), password('Повторите пароль'), button('Готово')),
    ),
  ),

  page(
    null,
    'security tiles',
    'en',
    '/security/overview',
    app(
      'Threat overview',
      tiles('Accounts locked;4', 'Suspicious activity detected;9', 'CAPTCHA solved;310', 'Access denied;22'),
    ),
  ),
  page(
    null,
    'one client is suspended',
    'en',
    '/clients/4',
    app(
      'Acme Ltd',
      '<dl><dt>Status</dt><dd>Account suspended</dd><dt>Since</dt><dd>May</dd></dl>' + button('Reinstate'),
    ),
  ),
  page(
    null,
    'an opened phishing report',
    'en',
    '/mail/19',
    app(
      'Fwd: is this real?',
      text(
        'Hi team, a customer forwarded the mail below. Can you check whether it came from us?',
        '"We detected unusual activity. Verify your identity within 24 hours."',
        'Thanks, Support',
      ) +
        button('Reply') +
        button('Delete'),
    ),
  ),
  page(
    null,
    'template editor',
    'en',
    '/templates/otp',
    app(
      'Edit email template',
      form(
        input('Subject', 'value="Your verification code"'),
        '<textarea aria-label="Body">Enter the code {{code}} to verify your identity.</textarea>',
        button('Save'),
      ),
    ),
  ),
  page(
    null,
    'release notes',
    'en',
    '/whats-new',
    boxes(
      "What's new in March",
      list('Two-factor authentication for all plans', 'Delete your account yourself', 'Faster checkout') +
        text('Thanks for your feedback.'),
    ),
  ),
  page(
    null,
    'greeting on a dashboard',
    'en',
    '/home',
    app('Welcome back, Sam', tiles('Spend today;$12', 'Clicks;40', 'Status;Active') + button('New campaign')),
  ),
  page(
    null,
    'greeting on a dashboard',
    'de',
    '/start',
    boxes(
      'Willkommen zurück!',
      text('Letzte Anmeldung: gestern, 18:02 Uhr', 'Offene Bestellungen: 3') + button('Bestellungen ansehen'),
    ),
  ),
  page(
    null,
    'event registration',
    'de',
    '/seminar',
    app(
      'Anmeldung zum Seminar',
      form(input('Name'), input('Firma'), input('E-Mail', 'type="email"'), button('Anmelden')),
    ),
  ),
  page(
    null,
    'parcel tracking',
    'fr',
    '/suivi',
    boxes(
      'Suivre un colis',
      text('Saisissez le code figurant sur votre avis de passage.') +
        form(input('Numéro de suivi'), button('Rechercher')),
    ),
  ),
  page(
    null,
    'gift voucher',
    'es',
    '/regalo',
    app('Canjear un vale', text('Introduce el código de tu vale regalo.') + form(input('Vale'), button('Canjear'))),
  ),
  page(
    null,
    'one locked widget',
    'it',
    '/panoramica',
    app(
      'Panoramica',
      tiles('Vendite;120', 'Resi;3', 'Visite;900') +
        '<div><h3>Margini</h3><p>Non hai i permessi per vedere questo riquadro.</p></div>',
    ),
  ),
  page(
    null,
    'inviting a colleague',
    'en',
    '/team/new',
    app(
      'Add a team member',
      form(
        input('Name'),
        input('Email', 'type="email"'),
        password('Temporary password', 'autocomplete="new-password"'),
        button('Add member'),
      ),
    ),
  ),
  page(
    null,
    'shop with a header sign-in',
    'pl',
    '/',
    `<header>${form(input('Login'), password('Hasło'), button('Zaloguj'))}</header><main><h1>Promocje tygodnia</h1>${tiles('Lampa;99 zł', 'Biurko;499 zł', 'Krzesło;249 zł')}</main>`,
  ),
  page(
    null,
    'notification prompt',
    'pt',
    '/painel',
    app('Vendas de hoje', figures) +
      dialog(
        'Ativar notificações?',
        text('Queremos avisar quando chegar um pedido.') + button('Agora não') + button('Permitir'),
      ),
  ),
  page(
    null,
    'session warning before it ends',
    'nl',
    '/orders',
    app('Bestellingen', '<div role="alert">Je sessie verloopt over 5 minuten.</div>' + figures),
  ),
  page(
    null,
    'payouts list',
    'tr',
    '/hakedis',
    app('Ödeme geçmişi', table('Tarih;Tutar', '01.03.2027;₺1.200', '08.03.2027;₺900')),
  ),
  page(
    null,
    'forum thread',
    'ru',
    '/t/5512',
    article(
      'Ваш аккаунт заблокирован — кто сталкивался?',
      'Вчера увидел такое сообщение, поддержка молчит.',
      'Было то же самое, разблокировали через день.',
    ),
  ),
  page(
    null,
    'chart options',
    'ja',
    '/report',
    app('売上レポート', figures) + dialog('グラフ設定', input('凡例を表示', 'type="checkbox"') + button('適用')),
  ),
  page(
    null,
    'fraud advice banner',
    'zh',
    '/home',
    app('工作台', '<div class="notice">谨防诈骗：平台不会以“您的账号已被冻结”为由索要验证码。</div>' + figures),
  ),
  page(
    null,
    'order details',
    'ko',
    '/orders/88',
    app(
      '주문 상세',
      '<h2>결제 정보</h2>' + table('항목;값', '결제 수단;신용카드', '카드 번호;****-1234') + button('영수증 보기'),
    ),
  ),
  page(
    null,
    'product named after the topic',
    'en',
    '/p/77',
    app('Diamond ring settings', tiles('Halo;$900', 'Bezel;$750', 'Pavé;$1,100')),
  ),
  page(
    null,
    'pricing page',
    'en',
    '/pricing',
    boxes(
      'Plans for every team',
      tiles('Free;$0', 'Pro;$12', 'Team;$30') +
        text('All plans include single sign-on and two-step verification.') +
        button('Start trial'),
    ),
  ),
  page(
    null,
    'support chat open',
    'fr',
    '/tableau',
    app('Tableau de bord', figures) +
      `<div role="dialog" style="position:fixed;right:0;bottom:0;width:300px"><h3>Assistance</h3><div role="log"><p>Bonjour ! Un souci de connexion ?</p></div><textarea aria-label="Message"></textarea>${button('Envoyer')}</div>`,
  ),
  page(
    null,
    'answered widget',
    'en',
    '/contact',
    app(
      'Contact us',
      form(
        input('Name'),
        frame('https://www.google.com/recaptcha/api2/anchor?k=1'),
        '<textarea name="g-recaptcha-response" hidden>token</textarea>',
        button('Submit'),
      ),
    ),
  ),
];
