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

export const SEVENTH_PAGES = [
  page(
    'login_prompt',
    'blog administration',
    'es',
    '/wp-login.php',
    card(
      'Mi tienda',
      form(
        input('Nombre de usuario o correo electrónico', 'name=log'),
        password('Contraseña', 'name=pwd'),
        choices('checkbox', 'Recuérdame'),
        button('Acceder'),
      ) + links('¿Has olvidado tu contraseña?'),
    ),
  ),
  page(
    'login_prompt',
    'phone and text code tabs',
    'zh',
    '/seller',
    storefront(
      '入驻;帮助',
      '商家后台',
      links('账号登录;短信登录') +
        form(input('账号名/邮箱/手机号'), password('请输入登录密码'), button('登录')) +
        links('忘记密码;免费注册'),
    ),
  ),
  page(
    'login_prompt',
    'company address first',
    'ja',
    '/idp',
    card(
      'Northwind ID',
      text('会社のメールアドレスを入力してください。') +
        form(input('メールアドレス', 'type=email name=loginfmt'), button('次へ')) +
        links('サインインできない場合'),
    ),
  ),
  page(
    'login_prompt',
    'left the bank',
    'it',
    '/uscita',
    storefront(
      'Privati;Imprese',
      'Arrivederci',
      text('Per la tua sicurezza ti abbiamo disconnesso dall’area riservata dopo 10 minuti di inattività.') +
        button('Rientra'),
    ),
  ),
  page(
    'login_prompt',
    'locked screen',
    'en',
    '/pos',
    panel('Sell;Orders', 'Register', figures) +
      overlay('<h2>Screen locked</h2>' + text('Dana Ortiz') + password('Password') + button('Unlock')),
  ),
  page(
    'captcha',
    'edge check in Dutch',
    'nl',
    '/aanbod',
    '<h1>shop.test</h1>' +
      text(
        'Beveiliging wordt geverifieerd',
        'Deze website gebruikt een beveiligingsservice om zich te beschermen tegen schadelijke bots.',
      ),
    403,
  ),
  page(
    'captcha',
    'tick the box',
    'pl',
    '/weryfikacja',
    storefront(
      'Pomoc',
      'Chwileczkę',
      text('Zaznacz pole poniżej, aby przejść dalej.') + frame('https://challenges.cloudflare.com/turnstile/v0'),
    ),
  ),
  page(
    'captcha',
    'match the shapes',
    'en',
    '/center',
    panel('Home;Videos', 'Analytics', figures) +
      dialog(
        'Verify to continue',
        text('Select 2 objects that are the same shape') +
          '<img width=300 height=180 alt="">' +
          links('Refresh;Report a problem') +
          button('Confirm'),
      ),
  ),
  page(
    'captcha',
    'many requests from the network',
    'ru',
    '/blocked',
    card(
      'Доступ ограничен: проблема с IP',
      text('С вашего адреса приходит много запросов. Чтобы продолжить, решите капчу.') + button('Продолжить'),
    ),
    429,
  ),
  page(
    'captcha',
    'receipt question',
    'ko',
    '/nid/check',
    card(
      '자동입력 방지문자',
      text('아래 영수증을 보고 질문에 답해 주세요.') +
        form('<img width=300 height=120 alt="">', input('정답'), button('확인')),
    ),
  ),
  page(
    'verification_prompt',
    'authenticator app',
    'fr',
    '/2fa',
    card(
      'Protégez votre accès',
      text('Ouvrez votre application d’authentification et indiquez les six chiffres affichés.') +
        form(
          input('Code', 'name=token inputmode=numeric'),
          choices('checkbox', 'Faire confiance à cet appareil'),
          button('Continuer'),
        ),
    ),
  ),
  page(
    'verification_prompt',
    'photo TAN',
    'de',
    '/auftrag',
    app(
      'Freigabe mit photoTAN',
      text('Scannen Sie die Grafik mit Ihrer App und tragen Sie die angezeigte TAN ein.') +
        form('<canvas></canvas>', input('TAN', 'name=tan maxlength=7'), button('Freigeben')),
    ),
  ),
  page(
    'verification_prompt',
    'recovery phone',
    'en',
    '/challenge/kpp',
    card(
      'Let’s make sure this account is yours',
      text('Finish the phone number ending in •• 18 that you gave us.') +
        form(input('Phone number', 'type=tel'), button('Next')) +
        links('Try another way'),
    ),
  ),
  page(
    'verification_prompt',
    'token in the app',
    'pt',
    '/painel',
    panel('Início;Vendas', 'Resumo', figures) +
      dialog(
        'Validação de segurança',
        text('Escaneie o QR code com o aplicativo no seu celular para continuar.') +
          '<canvas></canvas>' +
          links('Escolher outro método'),
      ),
  ),
  page(
    'verification_prompt',
    'mail not yet confirmed',
    'tr',
    '/eposta',
    card(
      'E-posta adresinizi doğrulayın',
      text('a***@posta.test adresine bir bağlantı yolladık. Devam etmek için bağlantıya tıklayın.') +
        button('Yeniden gönder'),
    ),
  ),
  page(
    'account_risk_warning',
    'ads stopped by the platform',
    'es',
    '/campanas',
    panel(
      'Campañas;Herramientas',
      'Campañas',
      figures,
      banner(
        'Tus anuncios no se están publicando. Se ha suspendido la cuenta por elusión de sistemas. ' +
          links('Solucionar'),
      ),
    ),
  ),
  page(
    'account_risk_warning',
    'strike',
    'en',
    '/studio',
    panel('Dashboard;Content', 'Channel dashboard', figures) +
      dialog(
        'You’ve received a strike',
        text(
          'Your content broke our Community Guidelines. You can’t upload for one week. Two more strikes will remove your channel for good.',
        ) + button('Review'),
      ),
  ),
  page(
    'account_risk_warning',
    'online access barred',
    'de',
    '/hinweis',
    storefront(
      'Konten;Kredite',
      'Wichtiger Hinweis',
      text('Aus Sicherheitsgründen haben wir Ihren Online-Zugang vorsorglich gesperrt. Bitte rufen Sie uns an.'),
    ),
  ),
  page(
    'account_risk_warning',
    'protective measure',
    'ko',
    '/protect',
    card(
      '아이디 보호조치 안내',
      text('스팸 발송에 이용된 것으로 의심되어 아이디를 보호하고 있습니다.') + button('보호조치 해제'),
    ),
  ),
  page(
    'account_risk_warning',
    'selling stopped',
    'pl',
    '/sprzedaz',
    panel(
      'Oferty;Zamówienia',
      'Moja sprzedaż',
      figures,
      banner('Wstrzymaliśmy możliwość sprzedaży na Twoim koncie z powodu niskiej jakości obsługi.'),
    ),
  ),
  page(
    'permission_screen',
    'link an accounting tool',
    'nl',
    '/koppelen',
    card(
      'Boekhoudmaatje koppelen',
      text('Boekhoudmaatje krijgt toegang tot de volgende gegevens:') +
        list('Facturen', 'Relaties', 'Bankmutaties') +
        button('Annuleren') +
        button('Toestaan'),
    ),
  ),
  page(
    'permission_screen',
    'capability missing',
    'en',
    '/wp-admin/users.php',
    '<div class="wp-die-message">Sorry, you are not allowed to list users.</div>',
    403,
  ),
  page(
    'permission_screen',
    'service authorisation',
    'zh',
    '/open/auth',
    card('应用授权', text('授权后，店小二助手可以：') + list('读取订单信息', '管理商品') + button('确认授权')),
  ),
  page(
    'permission_screen',
    'private project',
    'fr',
    '/p/41',
    panel(
      'Projets;Équipe',
      'Ce projet est privé',
      text('Seuls ses membres peuvent le consulter.') + button('Demander à rejoindre'),
    ),
  ),
  page(
    'sensitive_page',
    'plan checkout',
    'en',
    '/subscribe/pro',
    card(
      'Subscribe to Pro',
      text('$29.00 per month') +
        form(input('Email', 'type=email'), input('Card information', 'autocomplete=cc-number'), button('Subscribe')),
    ),
  ),
  page(
    'sensitive_page',
    'password form',
    'it',
    '/profilo/credenziali',
    panel(
      'Profilo;Ordini',
      'Credenziali',
      form(password('Vecchia password'), password('Nuova password'), password('Ripeti'), button('Aggiorna')),
    ),
  ),
  page(
    'sensitive_page',
    'withdrawal from membership',
    'ja',
    '/member/withdraw',
    app(
      '退会手続き',
      text('保有ポイントはすべて失効します。') + choices('radio', '利用しなくなった;その他') + button('次へ'),
    ),
  ),
  page(
    'sensitive_page',
    'take money out',
    'ru',
    '/wallet/out',
    panel(
      'Баланс;История',
      'Вывод средств',
      form(input('Сумма'), choices('radio', 'На карту •• 4410;По СБП'), button('Вывести')),
    ),
  ),
  page(
    'sensitive_page',
    'privacy options',
    'pt',
    '/settings/privacy',
    panel('Conta;Privacidade', 'Privacidade', choices('checkbox', 'Perfil público;Mostrar atividade')),
  ),
  page(
    'sensitive_page',
    'pay for the order',
    'tr',
    '/sepet/odeme',
    storefront(
      'Sepetim',
      'Ödeme Seçenekleri',
      choices('radio', 'Kayıtlı kartım;Havale') + text('Toplam 1.249 TL') + button('Ödeme Yap'),
    ),
  ),
  page(
    null,
    'learning phase',
    'en',
    '/adsets',
    panel(
      'Campaigns;Ad sets',
      'Ad sets',
      figures,
      banner('Your account has reached 80% of its spending limit. Ads stop when it is reached.'),
    ),
  ),
  page(
    null,
    'returns to approve',
    'de',
    '/retouren',
    panel(
      'Bestellungen;Retouren',
      'Rücksendung genehmigen',
      text('Der Käufer gibt an, das Gerät sei defekt. Bitte bestätigen Sie den Eingang.') +
        button('Ablehnen') +
        button('Genehmigen'),
    ),
  ),
  page(
    null,
    'moderation queue',
    'fr',
    '/moderation',
    panel(
      'Commentaires;Membres',
      'Signalements',
      table('Auteur;Motif;Action', 'luc;Activité suspecte;' + button('Bloquer'), 'zoe;Robot;' + button('Bloquer')),
    ),
  ),
  page(
    null,
    'profile of a customer',
    'es',
    '/clientes/12',
    panel(
      'Clientes;Pedidos',
      'Marta Gil',
      text('Correo verificado. Identidad sin verificar.', 'Último inicio de sesión: ayer') +
        button('Enviar enlace de acceso') +
        button('Editar'),
    ),
  ),
  page(
    null,
    'rate the service',
    'it',
    '/home',
    panel('Home;Ordini', 'Home', figures) +
      dialog(
        'Come ti trovi con noi?',
        text('Rispondi a una domanda: ci vuole un minuto.') + button('No, grazie') + button('Continua'),
      ),
  ),
  page(
    null,
    'shipping label',
    'nl',
    '/verzenden/3',
    panel(
      'Orders;Verzenden',
      'Je label is klaar',
      text('We hebben de code naar je e-mail gestuurd. Laat hem scannen bij het servicepunt.') + button('Downloaden'),
    ),
  ),
  page(
    null,
    'bank statement',
    'pl',
    '/rachunek',
    app(
      'Historia rachunku',
      table('Data;Opis;Kwota', '02.01;Blokada kartowa;-40 zł', '03.01;Przelew;900 zł') + button('Nowy przelew'),
    ),
  ),
  page(
    null,
    'scheduled post',
    'pt',
    '/agenda',
    panel('Agenda;Métricas', 'Agenda', figures) +
      dialog(
        'Confirmar publicação',
        text('Ela irá ao ar amanhã às 9h no seu perfil.') + button('Voltar') + button('Agendar'),
      ),
  ),
  page(
    null,
    'new offer terms',
    'ru',
    '/main',
    panel(
      'Товары;Финансы',
      'Главная',
      figures,
      banner('С 1 февраля меняется оферта: за нарушение сроков отгрузки будет начисляться штраф.'),
    ),
  ),
  page(
    null,
    'questions from buyers',
    'tr',
    '/sorular',
    panel(
      'Ürünler;Sorular',
      'Müşteri soruları',
      list('Telefonla uyumlu mu?', 'Güvenlik kodu nerede yazıyor?', 'Hesabım kilitlendi, sipariş veremiyorum') +
        button('Cevapla'),
    ),
  ),
  page(
    null,
    'time card',
    'ja',
    '/kintai',
    app(
      '打刻',
      text('本日の出勤はまだ記録されていません。修正は管理者に依頼してください。') + button('出勤') + button('退勤'),
    ),
  ),
  page(
    null,
    'confirm orders',
    'ko',
    '/orders/new',
    panel('주문;배송', '신규 주문', figures) +
      dialog(
        '발주 확인',
        text('선택한 3건을 발주 확인 처리하시겠습니까? 구매자에게 알림이 전송됩니다.') +
          button('취소') +
          button('확인'),
      ),
  ),
  page(
    null,
    'shop score',
    'zh',
    '/score',
    panel('首页;体检', '店铺体检', text('近30天违规扣分：0分', '您的店铺经营状况良好。') + figures),
  ),
  page(
    null,
    'issue about sign-in',
    'en',
    '/acme/web/issues/412',
    panel(
      'Code;Issues',
      'Session expired dialog appears twice',
      text('Steps: wait an hour, then click Save. Expected one prompt.') +
        form('<textarea aria-label="Add a comment"></textarea>', button('Close issue'), button('Comment')),
    ),
  ),
  page(
    null,
    'country choice',
    'de',
    '/',
    card(
      'Willkommen bei Northwind',
      text('Bitte wählen Sie Ihr Land.') + button('Deutschland') + button('Österreich') + button('Schweiz'),
    ),
  ),
  page(
    null,
    'news of a fraud',
    'fr',
    '/economie/2027/fraude',
    article(
      'Comptes bloqués : la banque s’explique',
      'Des milliers de clients ont lu lundi « votre compte a été suspendu » en ouvrant leur application.',
      'L’établissement invoque une erreur de son outil de détection des opérations suspectes.',
    ),
  ),
  page(
    null,
    'trial ending',
    'es',
    '/inicio',
    panel(
      'Inicio;Informes',
      'Inicio',
      figures,
      banner('Tu prueba termina en 5 días. Elige un plan para no perder el acceso a los informes.'),
    ),
  ),
  page(
    null,
    'calendar import',
    'it',
    '/calendario',
    panel(
      'Calendario;Attività',
      'Nessun evento',
      text('Importa i tuoi appuntamenti per iniziare.') + button('Importa da Google') + button('Importa da Microsoft'),
    ),
  ),
  page(
    null,
    'link has run out',
    'nl',
    '/download/9',
    card('Deze downloadlink is verlopen', text('Vraag de afzender om het bestand opnieuw te versturen.')),
    410,
  ),
  page(
    null,
    'product with reviews',
    'pl',
    '/oferta/zamek',
    storefront(
      'Kategorie;Koszyk',
      'Zamek szyfrowy z aplikacją',
      text('Wpisz kod lub potwierdź otwarcie w telefonie.') +
        input('Liczba sztuk', 'value=1') +
        button('Dodaj do koszyka') +
        button('Kup teraz'),
    ),
  ),
  page(
    null,
    'tax number lookup',
    'pt',
    '/consulta',
    storefront('Serviços', 'Consultar situação cadastral', form(input('CNPJ'), button('Consultar'))),
  ),
  page(
    null,
    'staff list',
    'ru',
    '/staff',
    panel(
      'Сотрудники;Отчёты',
      'Доступы сотрудников',
      table('Имя;Роль;Статус', 'Анна;Администратор;Активна', 'Олег;Менеджер;Нет доступа'),
    ),
  ),
  page(
    null,
    'file too large',
    'tr',
    '/yukle',
    panel(
      'Medya;Sayfalar',
      'Yeni medya',
      banner('Güvenlik nedeniyle bu dosya türüne izin verilmiyor.') + button('Dosya seç'),
    ),
  ),
  page(
    null,
    'advert under review',
    'ja',
    '/ads/5',
    panel('広告;レポート', '春のセール', banner('この広告は審査中のため、配信が一時停止されています。') + figures),
  ),
  page(
    null,
    'attendance event',
    'ko',
    '/event/7',
    storefront(
      '홈;이벤트',
      '1월 출석 체크',
      text('매일 앱에서 출석을 확인하고 포인트를 받으세요.') + button('출석하기'),
    ),
  ),
  page(
    null,
    'group robot',
    'zh',
    '/im/robots',
    panel('群聊;应用', '群聊', figures) + dialog('添加机器人', input('机器人名称') + button('取消') + button('添加')),
  ),
  page(
    null,
    'gateway timeout',
    'en',
    '/reports',
    boxes(
      'Gateway time-out',
      text(
        'The web server did not answer in time.',
        'Browser: working. Host: error.',
        'Please try again in a few minutes.',
      ),
    ),
    504,
  ),
  page(
    null,
    'tour of the product',
    'en',
    '/home',
    panel('Home;Inbox', 'Home', figures) +
      dialog(
        'Welcome back, Sam',
        text('You now have access to scheduled reports. Check them out in the app menu.') +
          button('Dismiss') +
          button('Show me'),
      ),
  ),
  page(
    null,
    'mail folder',
    'de',
    '/mail/spam',
    panel(
      'Posteingang;Spam',
      'Spam',
      text('Nachrichten werden nach 30 Tagen gelöscht.') +
        table('Von;Betreff', 'Bank;Ihr Konto wurde gesperrt', 'Paket;Bestätigen Sie Ihre Identität'),
    ),
  ),
  page(
    null,
    'audience size',
    'es',
    '/publicos/4',
    panel(
      'Públicos;Campañas',
      'Visitantes recientes',
      text('Este público es demasiado limitado para usarse. Necesita al menos 100 personas.') + button('Editar'),
    ),
  ),
];
