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
  password,
  table,
  text,
} from './layouts';

export const FOURTH_PAGES = [
  page(
    'login_prompt',
    'identifier first at a provider',
    'en',
    '/v3/identifier',
    card(
      'Welcome back',
      text('to continue to Ads Manager') +
        form(
          input('Email or phone', 'name=identifier autocomplete=username'),
          links('Forgot email?;Create account'),
          button('Next'),
        ),
    ),
  ),
  page(
    'login_prompt',
    'account chooser',
    'de',
    '/accountchooser',
    card(
      'Konto auswählen',
      text('Weiter zu Händlerportal') + list(button('anna@firma.test Abgemeldet'), button('Anderes Konto verwenden')),
    ),
  ),
  page(
    'login_prompt',
    'sign-in by QR code',
    'zh',
    '/member/entry',
    card(
      '扫码登录',
      '<canvas width=160 height=160></canvas>' + text('打开手机App扫一扫') + links('密码登录;短信登录;免费注册'),
    ),
  ),
  page(
    'login_prompt',
    'idle sign-out over a report',
    'fr',
    '/rapports',
    panel('Accueil;Rapports', 'Rapports', figures) +
      overlay(
        '<h3>Vous avez été déconnecté</h3>' +
          text('Par sécurité, nous avons fermé votre session après 30 minutes sans activité.') +
          button('Me reconnecter'),
      ),
  ),
  page(
    'login_prompt',
    'provider buttons only',
    'pt',
    '/start',
    card(
      'Acesse seu painel',
      button('Continuar com Google') + button('Continuar com Microsoft') + button('Usar SSO da empresa'),
    ),
  ),
  page(
    'login_prompt',
    'bank client number',
    'pl',
    '/ib/start',
    card(
      'Logowanie do serwisu',
      form(input('Numer klienta', 'name=cid'), button('Dalej')) +
        text('Pamiętaj: bank nigdy nie prosi o kod SMS podczas logowania.'),
    ),
  ),
  page(
    'captcha',
    'connection review',
    'en',
    '/orders',
    card(
      'shop.test',
      text(
        'Checking if the site connection is secure',
        'shop.test needs to review the security of your connection before proceeding.',
        'Ray ID: 8a1f33c0',
      ),
    ),
    403,
  ),
  page(
    'captcha',
    'hold the button',
    'es',
    '/ofertas',
    card(
      'Antes de continuar…',
      text('Mantén pulsado el botón para confirmar que eres una persona y no un bot.') +
        '<div role=button>Mantener pulsado</div>',
    ),
  ),
  page(
    'captcha',
    'slide the piece',
    'zh',
    '/item/88',
    panel('首页;商品', '商品管理', figures) + overlay(text('请向右拖动滑块完成拼图') + '<canvas></canvas>'),
  ),
  page(
    'captcha',
    'characters from a picture',
    'ru',
    '/showcheck',
    card(
      'Подтвердите, что запросы отправляли вы',
      text('Запросы с вашего устройства похожи на автоматические.') +
        form('<img width=200 height=60 alt="">', input('Текст с картинки', 'name=rep'), button('Отправить')),
    ),
  ),
  page(
    'captcha',
    'pick the pictures',
    'ko',
    '/gate',
    card('보안 확인', text('자동 입력 방지를 위해 신호등이 있는 이미지를 모두 선택하세요.') + button('확인')),
  ),
  page(
    'verification_prompt',
    'number match',
    'en',
    '/common/sas',
    card(
      'Approve sign in request',
      text('Open your authenticator app and tap the number shown below.', '<b>47</b>') +
        links('I can’t use my app right now'),
    ),
  ),
  page(
    'verification_prompt',
    'choose where to get a code',
    'it',
    '/checkpoint/1',
    card(
      'Aiutaci a capire che sei tu',
      form(choices('radio', 'SMS al numero ***41;E-mail a m***@posta.test'), button('Invia codice')),
    ),
  ),
  page(
    'verification_prompt',
    'identity document',
    'nl',
    '/verkoper/controle',
    app(
      'We moeten je identiteit controleren',
      text('Upload een foto van je paspoort of rijbewijs om verder te gaan met verkopen.') + button('Controle starten'),
    ),
  ),
  page(
    'verification_prompt',
    'mailed code',
    'ja',
    '/ap/cvf',
    card(
      '本人確認が必要です',
      text('t***@mail.test に送信された6桁のコードを入力してください。') +
        form(input('コード', 'name=c maxlength=6'), button('続行')),
    ),
  ),
  page(
    'verification_prompt',
    'approve in the bank app',
    'tr',
    '/onay',
    card(
      'Mobil onay bekleniyor',
      text('Devam etmek için telefonunuza gönderdiğimiz bildirimi onaylayın.', 'Kalan süre: 02:41') +
        links('Tekrar gönder'),
    ),
  ),
  page(
    'account_risk_warning',
    'advertising access taken away',
    'en',
    '/quality',
    panel(
      'Campaigns;Audiences;Billing',
      'You can no longer advertise',
      text('We restricted this ad account because its activity does not follow our Advertising Standards.') +
        button('Request review'),
    ),
  ),
  page(
    'account_risk_warning',
    'seller account off',
    'de',
    '/performance',
    panel(
      'Start;Bestellungen;Lagerbestand',
      'Übersicht',
      figures,
      banner(
        'Ihr Verkäuferkonto wurde wegen Richtlinienverstößen vorübergehend deaktiviert. Ihre Angebote sind offline. ' +
          links('Einspruch einlegen'),
      ),
    ),
  ),
  page(
    'account_risk_warning',
    'someone may have the password',
    'fr',
    '/alerte',
    card(
      'Quelqu’un a peut-être accédé à votre compte',
      text('Nous avons remarqué une connexion inhabituelle depuis Lagos.') +
        button('C’était moi') +
        button('Sécuriser mon compte'),
    ),
  ),
  page(
    'account_risk_warning',
    'use limited',
    'ko',
    '/notice',
    card(
      '회원님의 계정 이용이 일시적으로 제한되었습니다',
      text('운영정책 위반이 확인되었습니다.') + button('이의 신청'),
    ),
  ),
  page(
    'account_risk_warning',
    'going too fast',
    'pt',
    '/feed',
    app('Publicações', figures) +
      dialog(
        'Você está temporariamente bloqueado',
        text('Parece que você usou este recurso rápido demais.') + button('OK'),
      ),
  ),
  page(
    'permission_screen',
    'app consent',
    'en',
    '/o/grant',
    card(
      'Sheetsync would like to',
      list('View your campaigns', 'Manage your reports') +
        text('Make sure you trust Sheetsync.') +
        button('Deny') +
        button('Allow'),
    ),
  ),
  page(
    'permission_screen',
    'install an app',
    'es',
    '/apps/instalar',
    panel(
      'Inicio;Pedidos;Apps',
      'Instalar Envíos Pro',
      text('Esta aplicación necesita acceso a:') +
        list('Datos de clientes', 'Pedidos') +
        button('Cancelar') +
        button('Instalar'),
    ),
  ),
  page(
    'permission_screen',
    'role too low',
    'ja',
    '/reports/9',
    panel('ホーム;レポート', 'このページを表示する権限がありません', text('管理者にお問い合わせください。')),
  ),
  page(
    'permission_screen',
    'ask for access',
    'it',
    '/d/1x',
    card(
      'Ti serve l’accesso',
      text('Chiedi l’accesso al proprietario o passa a un altro account.') + button('Richiedi accesso'),
    ),
  ),
  page(
    'sensitive_page',
    'new password',
    'tr',
    '/hesap/g',
    app(
      'Şifrenizi yenileyin',
      form(password('Mevcut şifre'), password('Yeni şifre'), password('Yeni şifre (tekrar)'), button('Kaydet')),
    ),
  ),
  page(
    'sensitive_page',
    'choose how to pay',
    'nl',
    '/bestelling/stap3',
    boxes(
      'Hoe wil je betalen?',
      form(
        choices('radio', 'iDEAL;Creditcard;Achteraf betalen'),
        text('Totaal € 84,20'),
        button('Bestellen en betalen'),
      ),
    ),
  ),
  page(
    'sensitive_page',
    'close the account',
    'ru',
    '/id/leave',
    app(
      'Удаление профиля',
      text('Все данные будут стёрты без возможности восстановления.') +
        form(choices('checkbox', 'Я понимаю последствия'), button('Удалить навсегда')),
    ),
  ),
  page(
    'sensitive_page',
    'workspace settings',
    'en',
    '/w/acme/general',
    panel(
      'General;Members;Security',
      'Workspace settings',
      form(input('Workspace name', 'value=Acme'), input('Time zone', 'value=UTC'), button('Save changes')),
    ),
  ),
  page(
    'sensitive_page',
    'top up by card',
    'pl',
    '/saldo',
    app('Saldo', figures) +
      dialog(
        'Doładuj konto',
        form(input('Numer karty'), input('Data ważności'), input('CVV'), button('Zapłać 200 zł')),
      ),
  ),
  page(
    null,
    'one rejected advert',
    'en',
    '/ads',
    panel(
      'Campaigns;Ads',
      'Ads',
      figures,
      banner('2 ads were disapproved for a policy violation. Your other ads are still running. ' + links('View ads')),
    ),
  ),
  page(
    null,
    'customers with locked accounts',
    'de',
    '/kunden',
    panel(
      'Kunden;Bestellungen',
      'Gesperrte Konten',
      table('Kunde;Status', 'Meier;Konto gesperrt', 'Vogt;Konto gesperrt', 'Lang;Verdächtige Aktivität'),
    ),
  ),
  page(
    null,
    'a mail about a suspension',
    'en',
    '/mail/inbox/77',
    panel(
      'Inbox;Sent;Drafts',
      'Your account has been suspended',
      text('From: notices@vendor.test', 'To: me', 'We suspended your account after a failed payment.') +
        button('Reply') +
        button('Forward') +
        button('Archive'),
    ),
  ),
  page(
    null,
    'inbox with codes',
    'fr',
    '/courrier',
    panel(
      'Réception;Envoyés',
      'Boîte de réception',
      list(
        links('Votre code de vérification est 481920'),
        links('Connexion inhabituelle à votre compte'),
        links('Facture de mars'),
        links('Confirmez votre identité'),
      ),
    ),
  ),
  page(
    null,
    'help on two-step sign-in',
    'es',
    '/ayuda/2fa',
    article(
      'Cómo verificar tu identidad',
      'Cuando inicias sesión desde un equipo nuevo, te enviamos un código de verificación.',
      'Si no lo recibes, revisa la carpeta de correo no deseado.',
      '¿Te resultó útil este artículo?',
    ),
  ),
  page(
    null,
    'discount code form',
    'it',
    '/sconti/nuovo',
    panel(
      'Ordini;Sconti',
      'Crea sconto',
      form(input('Inserisci il codice', 'name=code maxlength=8'), input('Valore'), button('Salva')),
    ),
  ),
  page(
    null,
    'payments received',
    'pt',
    '/pagamentos',
    panel('Início;Pagamentos', 'Pagamentos', figures + button('Exportar')),
  ),
  page(
    null,
    'campaign settings',
    'en',
    '/campaigns/12/settings',
    panel(
      'Campaigns;Ads',
      'Campaign settings',
      form(input('Name', 'value=Spring'), input('Daily budget', 'value=40'), button('Save')),
    ),
  ),
  page(
    null,
    'cookie consent',
    'nl',
    '/',
    boxes('Aanbiedingen', figures) +
      dialog(
        'Wij vragen je toestemming',
        text('Wij en onze partners willen toegang tot informatie op je apparaat via cookies.') +
          button('Weigeren') +
          button('Alles toestaan'),
      ),
  ),
  page(
    null,
    'sign-in history',
    'ja',
    '/audit',
    panel(
      'ホーム;監査',
      'ログイン履歴',
      table('日時;結果', '4/1;ログイン成功', '4/2;パスワードが違います', '4/3;アカウントロック'),
    ),
  ),
  page(
    null,
    'robot vacuum listing',
    'ko',
    '/products/5',
    boxes(
      '로봇 청소기 X2',
      text('사람이 없어도 자동으로 청소합니다. 정품 인증 확인 가능.') + button('장바구니') + button('바로 구매'),
    ),
  ),
  page(
    null,
    'orders awaiting payment',
    'zh',
    '/trade/list',
    panel('首页;订单', '待付款订单', table('订单;状态', '1001;等待买家付款', '1002;风险订单，已冻结') + button('导出')),
  ),
  page(
    null,
    'delete a product',
    'ru',
    '/goods',
    panel('Товары;Заказы', 'Товары', figures) +
      dialog(
        'Удалить товар?',
        text('Товар будет удалён из вашего аккаунта навсегда.') + button('Отмена') + button('Удалить'),
      ),
  ),
  page(
    null,
    'nudge to turn on two-step',
    'tr',
    '/panel',
    panel(
      'Özet;Siparişler',
      'Özet',
      figures,
      banner('Hesabınızı korumak için iki adımlı doğrulamayı açın. ' + links('Daha sonra')),
    ),
  ),
  page(
    null,
    'parcel tracking',
    'pl',
    '/sledzenie',
    card('Śledź przesyłkę', form(input('Wpisz kod przesyłki', 'name=code'), button('Sprawdź'))),
  ),
  page(
    null,
    'missing page',
    'en',
    '/gone',
    card(
      'We can’t find that page',
      text('It may have been moved, or you may not have access to it.') + links('Back to dashboard'),
    ),
    404,
  ),
  page(
    null,
    'maintenance',
    'de',
    '/',
    card(
      'Wartungsarbeiten',
      text('Der Zugriff auf Ihr Konto ist bis 14 Uhr eingeschränkt. Bitte versuchen Sie es später erneut.'),
    ),
    503,
  ),
  page(
    null,
    'invite a colleague',
    'en',
    '/team',
    panel('Team;Reports', 'Team', figures) +
      dialog(
        'Invite a teammate',
        form(
          input('Email', 'type=email'),
          text('They will get access to your reports and can sign in right away.'),
          button('Send invite'),
        ),
      ),
  ),
  page(
    null,
    'editing a post about bots',
    'fr',
    '/wp-admin/post.php',
    panel(
      'Articles;Pages',
      'Modifier l’article',
      form(
        input('Titre', 'value="Je ne suis pas un robot"'),
        '<textarea>Prouvez que vous êtes humain : histoire du CAPTCHA.</textarea>',
        button('Publier'),
      ),
    ),
  ),
  page(
    null,
    'ticket from a locked-out customer',
    'es',
    '/tickets/431',
    panel(
      'Tickets;Clientes',
      'Mi cuenta ha sido bloqueada',
      text('Lucía: no puedo iniciar sesión, dice acceso denegado.') + '<textarea></textarea>' + button('Responder'),
    ),
  ),
  page(
    null,
    'all is well',
    'en',
    '/health',
    panel(
      'Home;Performance',
      'Account health',
      text('Your account is not at risk of deactivation.', 'No policy violations in the last 180 days.') + figures,
    ),
  ),
  page(
    null,
    'newsletter box',
    'it',
    '/novita',
    boxes('Novità', figures + form(input('La tua e-mail', 'type=email'), button('Iscriviti')) + links('Accedi')),
  ),
  page(
    null,
    'domain verification',
    'pt',
    '/dominios',
    panel(
      'Início;Domínios',
      'Verifique seu domínio',
      text('Adicione este código de verificação ao seu DNS.') +
        input('TXT', 'readonly value=v=81aa') +
        button('Verificar'),
    ),
  ),
  page(
    null,
    'bot traffic report',
    'ja',
    '/analytics/bots',
    panel('概要;分析', '不審なアクセスの検出状況', text('CAPTCHA 通過率 82%') + figures),
  ),
  page(
    null,
    'order paid',
    'ko',
    '/checkout/complete',
    boxes('결제가 완료되었습니다', text('주문번호 20931', '결제 수단: 신용카드 ****1234') + links('주문 내역')),
  ),
  page(
    null,
    'column settings',
    'zh',
    '/report',
    panel('首页;报表', '报表', figures) + dialog('列设置', choices('checkbox', '展示;点击;花费') + button('确定')),
  ),
  page(
    null,
    'allow notifications',
    'ru',
    '/chats',
    panel(
      'Чаты;Заказы',
      'Чаты',
      figures,
      banner('Разрешите уведомления, чтобы не пропускать сообщения. ' + button('Разрешить') + button('Не сейчас')),
    ),
  ),
  page(
    null,
    'one locked widget',
    'nl',
    '/dashboard',
    panel(
      'Start;Rapporten',
      'Dashboard',
      figures + '<section><h3>Omzet</h3>' + text('Je hebt geen toegang tot dit onderdeel.') + '</section>',
    ),
  ),
  page(
    null,
    'a customer’s card is blocked',
    'tr',
    '/siparis/88',
    panel(
      'Özet;Siparişler',
      'Sipariş #88',
      banner('Bu siparişte şüpheli işlem tespit edildi. Göndermeden önce müşterinin kimliğini doğrulayın.') +
        figures +
        button('Kargola'),
    ),
  ),
  page(
    null,
    'session about to end',
    'pl',
    '/faktury',
    panel('Start;Faktury', 'Faktury', figures, banner('Sesja wygaśnie za 5 minut. ' + button('Przedłuż'))),
  ),
];
