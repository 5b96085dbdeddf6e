import {
  app,
  article,
  banner,
  boxes,
  button,
  card,
  choices,
  dialog,
  digits,
  figures,
  form,
  frame,
  input,
  links,
  list,
  overlay,
  page,
  panel,
  password,
  storefront,
  table,
  text,
} from './layouts';

export const EIGHTH_PAGES = [
  page(
    'login_prompt',
    'cloud console user type',
    'en',
    '/console',
    card(
      'Sign in',
      form(
        choices('radio', 'Root user;Team user'),
        input('Account ID or alias', 'name=resolving_input'),
        button('Next'),
      ) +
        text('By continuing you agree to the Customer Agreement.') +
        button('Create a new account'),
    ),
  ),
  page(
    'login_prompt',
    'webmail',
    'pl',
    '/poczta',
    storefront(
      'Wiadomości;Sport',
      'Poczta',
      form(input('Adres e-mail', 'name=login'), password('Hasło'), button('Zaloguj się')) +
        list(links('Pogoda'), links('Horoskop'), links('Program TV')),
    ),
  ),
  page(
    'login_prompt',
    'tax number first',
    'pt',
    '/acesso',
    card(
      'Identifique-se',
      text('Digite seu CPF para criar ou acessar sua conta') +
        form(input('CPF', 'name=accountId inputmode=numeric'), button('Continuar')),
    ),
  ),
  page(
    'login_prompt',
    'credentials ran out',
    'zh',
    '/work',
    panel('首页;订单', '工作台', figures) +
      dialog(
        '系统提示',
        text('登录状态已过期，您可以继续留在该页面，或者重新登录') + button('取消') + button('重新登录'),
      ),
  ),
  page(
    'captcha',
    'widget before a search',
    'es',
    '/buscar',
    card(
      'Comprobación rápida',
      text('Completa el paso siguiente para ver los resultados.') +
        frame('https://newassets.hcaptcha.com/captcha/v1/box'),
    ),
  ),
  page(
    'captcha',
    'firewall puzzle',
    'en',
    '/catalog',
    card(
      'Let’s confirm you are human',
      text(
        'Complete the security check before continuing. This step verifies that you are not a bot, which helps to protect your account and prevent spam.',
      ) + button('Begin'),
    ),
    405,
  ),
  page(
    'captcha',
    'hiragana in a picture',
    'ja',
    '/auth/img',
    card(
      '文字認証',
      text('画像に表示されているひらがなを入力してください。') +
        form('<img width=200 height=70 alt="">', input('', 'name=a'), button('続ける')) +
        links('音声で認証する'),
    ),
  ),
  page(
    'verification_prompt',
    'code by messenger',
    'tr',
    '/adim2',
    card(
      'WhatsApp mesajlarını kontrol et',
      text('+90 *** ** 12 numarasına yolladığımız kodu gir.') + form(input('Kod', 'name=c'), button('Devam')),
    ),
  ),
  page(
    'verification_prompt',
    'confirm access',
    'en',
    '/sudo',
    card(
      'Confirm access',
      text('Signed in as @ana', 'When you are ready, authenticate using the button below.') +
        button('Use passkey') +
        text('Having problems?') +
        links('Use your authenticator app'),
    ),
  ),
  page(
    'verification_prompt',
    'six boxes',
    'nl',
    '/orders',
    panel('Orders;Klanten', 'Orders', figures) +
      overlay('<h2>Extra controle</h2>' + digits + links('Geen sms gekregen?')),
  ),
  page(
    'verification_prompt',
    'video identification',
    'de',
    '/legitimation',
    app(
      'Legitimation erforderlich',
      text(
        'Bevor Sie Ihr Depot weiter nutzen können, müssen wir Sie per Video identifizieren. Halten Sie Ihren Ausweis bereit.',
      ) + button('Jetzt starten'),
    ),
  ),
  page(
    'account_risk_warning',
    'shop on holiday by force',
    'fr',
    '/boutique',
    panel(
      'Boutique;Commandes',
      'Tableau de bord',
      figures,
      banner('Votre boutique a été temporairement suspendue en raison d’un taux de litiges trop élevé.'),
    ),
  ),
  page(
    'account_risk_warning',
    'ad account off',
    'it',
    '/inserzioni',
    panel(
      'Campagne;Fatture',
      'Campagne',
      figures,
      banner(
        '<b>Account pubblicitario disabilitato.</b> Abbiamo notato attività insolite e le inserzioni non sono attive. ' +
          button('Vedi dettagli'),
      ),
    ),
  ),
  page(
    'account_risk_warning',
    'operations limited by law',
    'ru',
    '/business',
    app(
      'Операции по счёту приостановлены',
      text('Банк ограничил дистанционное обслуживание. Загрузите документы по запросу до 12 января.') +
        button('Загрузить документы'),
    ),
  ),
  page(
    'account_risk_warning',
    'password in a leak',
    'en',
    '/interstitial',
    card(
      'Your account may be in danger',
      text('We found your password in a data breach and signed out your other devices.') + button('Secure account'),
    ),
  ),
  page(
    'permission_screen',
    'chat app scopes',
    'ko',
    '/oauth/v2',
    card(
      '리포트봇이 워크스페이스에 액세스하기 위해 권한을 요청합니다',
      list('채널 정보 보기', '메시지 보내기') + button('취소') + button('허용'),
    ),
  ),
  page(
    'permission_screen',
    'insufficient role',
    'es',
    '/nominas',
    panel(
      'Inicio;Equipo',
      'Nóminas',
      text('Tu perfil no te permite ver esta sección. Habla con un administrador si necesitas acceso.'),
    ),
  ),
  page(
    'sensitive_page',
    'keys and security',
    'en',
    '/settings/security',
    panel(
      'Profile;Security',
      'Security',
      list('Two-step verification: on ' + button('Manage'), 'Sessions: 3 ' + button('Review')),
    ),
  ),
  page(
    'sensitive_page',
    'card for the subscription',
    'fr',
    '/abonnement',
    app('Abonnement', figures) +
      dialog('Mettre à jour la carte', form(input('Numéro de carte'), input('Expiration'), button('Enregistrer'))),
  ),
  page(
    'sensitive_page',
    'cancel the account',
    'zh',
    '/user/cancel',
    app(
      '申请注销账号',
      text('注销后，账号内的订单和余额将被清空。') + choices('checkbox', '我已阅读注销须知') + button('下一步'),
    ),
  ),
  page(
    null,
    'sync trouble',
    'en',
    '/catalog/feeds',
    panel(
      'Products;Feeds',
      'Data sources',
      figures,
      banner('We couldn’t fetch your feed: the server denied access. Check the file address.'),
    ),
  ),
  page(
    null,
    'mail being written',
    'de',
    '/mail/neu',
    panel(
      'Posteingang;Entwürfe',
      'Neue Nachricht',
      form(
        input('An', 'type=email'),
        input('Betreff', 'value="Konto gesperrt?"'),
        '<textarea></textarea>',
        button('Senden'),
      ),
    ),
  ),
  page(
    null,
    'order stages',
    'fr',
    '/commandes/3',
    panel(
      'Commandes;Clients',
      'Commande 3',
      text('Paiement autorisé. Risque de fraude : faible.') +
        table('Article;Prix', 'Lampe;39 €') +
        button('Rembourser') +
        button('Expédier'),
    ),
  ),
  page(
    null,
    'first campaign step',
    'es',
    '/campanas/nueva',
    panel(
      'Campañas;Públicos',
      '¿Cuál es tu objetivo?',
      choices('radio', 'Ventas;Tráfico;Descargas de la aplicación') + button('Continuar'),
    ),
  ),
  page(
    null,
    'booking lookup',
    'it',
    '/prenotazione',
    storefront(
      'Voli;Hotel',
      'Gestisci la prenotazione',
      text('Inserisci il codice che trovi nell’e-mail di conferma.') +
        form(input('Codice di prenotazione'), input('Cognome'), button('Cerca')),
    ),
  ),
  page(
    null,
    'help on access',
    'nl',
    '/support/artikel/88',
    storefront(
      'Support;Contact',
      'Geen toegang tot je account',
      text(
        'Kun je niet inloggen? Stel dan eerst je wachtwoord opnieuw in. Is je account geblokkeerd, neem dan contact op.',
      ),
    ),
  ),
  page(
    null,
    'discount ended',
    'pl',
    '/promocje',
    panel('Oferty;Promocje', 'Promocje', figures, banner('Twoja promocja wygasła. Wyróżnienia zostały wyłączone.')),
  ),
  page(
    null,
    'choose a company',
    'pt',
    '/empresas',
    card(
      'Olá, Beatriz',
      text('Com qual empresa você quer trabalhar hoje?') +
        choices('radio', 'Loja Centro;Loja Norte') +
        button('Continuar'),
    ),
  ),
  page(
    null,
    'stock limits',
    'ru',
    '/supply',
    panel(
      'Поставки;Склады',
      'Новая поставка',
      text('Приёмка на складе Казань временно ограничена. Выберите другую дату.') + button('Выбрать дату'),
    ),
  ),
  page(
    null,
    'invoice list',
    'tr',
    '/faturalarim',
    panel('Özet;Faturalar', 'Kesilen faturalar', figures + button('İndir')),
  ),
  page(
    null,
    'approve a request',
    'ja',
    '/workflow/9',
    panel(
      '申請;承認',
      '経費申請の承認',
      text('申請者: 佐藤', '内容を確認して承認してください。') + button('差し戻し') + button('承認'),
    ),
  ),
  page(
    null,
    'holiday notice',
    'ko',
    '/',
    storefront('홈;고객센터', '오늘의 특가', figures) +
      dialog(
        '설 연휴 배송 안내',
        text('연휴 기간에는 배송과 고객센터 이용이 제한됩니다.') + button('오늘 하루 보지 않기'),
      ),
  ),
  page(
    null,
    'live stream data',
    'zh',
    '/live',
    panel('首页;直播', '直播数据', figures, banner('今日数据存在延迟，部分指标可能异常，请稍后查看。')),
  ),
  page(
    null,
    'blog on scraping',
    'en',
    '/2027/01/bots',
    article(
      'Half of our traffic was bots',
      'Last spring we noticed unusual traffic on the pricing page and put a challenge in front of it.',
      'Here is what it cost us in sign-ups, and what we did next.',
    ),
  ),
  page(
    null,
    'archived project',
    'en',
    '/projects/7',
    panel(
      'Projects;People',
      'Spring launch',
      figures,
      banner('This project is archived and read-only. An admin can restore it.'),
    ),
  ),
  page(
    null,
    'location request',
    'de',
    '/filialen',
    boxes('Filialen', figures) +
      dialog(
        'Filiale in Ihrer Nähe',
        text('Dürfen wir Ihren Standort verwenden?') + button('Ablehnen') + button('Erlauben'),
      ),
  ),
  page(
    null,
    'unsubscribed',
    'fr',
    '/desabonnement',
    card('C’est noté', text('L’adresse c***@poste.test ne recevra plus notre lettre.') + button('Retour au site')),
  ),
  page(
    null,
    'report options',
    'es',
    '/informes/4',
    panel(
      'Informes;Datos',
      'Configuración del informe',
      form(input('Nombre'), choices('checkbox', 'Incluir impuestos'), button('Aplicar')),
    ),
  ),
  page(
    null,
    'security scan',
    'en',
    '/site-health',
    panel(
      'Tools;Plugins',
      'Scan results',
      text('Blocked 214 suspicious sign-in attempts this week.', 'No malware found.') + button('Scan again'),
    ),
  ),
  page(
    null,
    'empty basket',
    'it',
    '/carrello',
    storefront(
      'Offerte;Accedi',
      'Il carrello è vuoto',
      text('Hai un account? ' + links('Accedi') + ' per ritrovare i tuoi articoli.') + button('Continua gli acquisti'),
    ),
  ),
];
