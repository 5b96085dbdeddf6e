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
  input,
  links,
  list,
  page,
  panel,
  password,
  table,
  text,
} from './layouts';

export const FIFTH_PAGES = [
  page(
    'login_prompt',
    'workspace address first',
    'en',
    '/ws',
    card(
      'Sign in to your workspace',
      form(input('Workspace URL', 'name=domain'), button('Continue')) + links('Find your workspaces'),
    ),
  ),
  page(
    'login_prompt',
    'phone number first',
    'ru',
    '/passport',
    card('Вход в кабинет продавца', form(input('Номер телефона', 'type=tel'), button('Получить код'))),
  ),
  page(
    'login_prompt',
    'timed out at a bank',
    'ja',
    '/ib/err',
    card(
      'タイムアウトしました',
      text('一定時間操作がなかったため、自動的にログアウトしました。') + links('ログイン画面へ'),
    ),
  ),
  page(
    'login_prompt',
    'mailed link',
    'nl',
    '/toegang',
    card(
      'Welkom terug',
      text('Vul je e-mailadres in, dan sturen we je een inloglink.') +
        form(input('E-mailadres', 'type=email'), button('Stuur link')),
    ),
  ),
  page(
    'login_prompt',
    'wall over a listing',
    'it',
    '/annunci',
    boxes('Annunci', figures) +
      dialog('Accedi per continuare', button('Continua con Apple') + button('Continua con e-mail')),
  ),
  page(
    'login_prompt',
    'password again',
    'ko',
    '/mypage',
    app(
      '비밀번호 재확인',
      text('정보 보호를 위해 비밀번호를 다시 입력해 주세요.') + form(password('비밀번호'), button('확인')),
    ),
  ),
  page(
    'captcha',
    'interruption',
    'en',
    '/search',
    card(
      'Pardon our interruption',
      text(
        'Something about your browser made us think you were a bot.',
        'Enable cookies and JavaScript, then reload the page.',
      ),
    ),
  ),
  page(
    'captcha',
    'browser check',
    'de',
    '/artikel',
    card('Einen Moment bitte', text('Wir überprüfen, ob Sie ein Mensch sind. Dies kann einige Sekunden dauern.')),
    503,
  ),
  page(
    'captcha',
    'slide to the right',
    'fr',
    '/annonces',
    card(
      'On s’assure qu’on s’adresse bien à vous, et non à un robot',
      text('Faites glisser vers la droite pour sécuriser votre accès.') + '<div role=slider></div>',
    ),
    403,
  ),
  page(
    'captcha',
    'turn the animal',
    'pt',
    '/desafio',
    card(
      'Protegendo sua conta',
      text('Resolva este quebra-cabeça para sabermos que você é uma pessoa real.') + button('Iniciar'),
    ),
  ),
  page(
    'captcha',
    'type the letters',
    'tr',
    '/kontrol',
    card(
      'Güvenlik kontrolü',
      form('<img width=180 height=50 alt="">', input('Resimdeki karakterleri girin', 'name=g'), button('Devam')),
    ),
  ),
  page(
    'verification_prompt',
    'security key',
    'en',
    '/sessions/webauthn',
    card(
      'Two-factor authentication',
      text('When you are ready, insert your security key and touch it.') +
        button('Use security key') +
        links('Use a recovery code'),
    ),
  ),
  page(
    'verification_prompt',
    'release in the bank app',
    'de',
    '/banking/freigabe',
    card(
      'Bitte bestätigen Sie die Anmeldung',
      text('Öffnen Sie die App auf Ihrem Smartphone und geben Sie den Auftrag frei.') +
        links('Anderes Verfahren wählen'),
    ),
  ),
  page(
    'verification_prompt',
    'check the mailbox',
    'es',
    '/pendiente',
    card(
      'Revisa tu correo',
      text('Te enviamos un enlace a j***@correo.test. Ábrelo para confirmar que eres tú.') + button('Reenviar'),
    ),
  ),
  page(
    'verification_prompt',
    'text code over the shop',
    'zh',
    '/shop',
    panel('首页;订单', '店铺', figures) +
      dialog(
        '安全验证',
        text('当前操作需验证手机 138****2201') + input('短信验证码') + button('获取验证码') + button('确定'),
      ),
  ),
  page(
    'verification_prompt',
    'code in boxes',
    'pl',
    '/krok2',
    card('Jeszcze jeden krok', text('Przepisz 6 cyfr z wiadomości SMS.') + form(digits, button('Potwierdź'))),
  ),
  page(
    'account_risk_warning',
    'limited at a payment service',
    'en',
    '/summary',
    panel(
      'Home;Activity;Wallet',
      'Summary',
      figures,
      banner(
        'We’ve placed a temporary hold on your account while we review recent activity. You can’t withdraw funds. ' +
          links('Resolve now'),
      ),
    ),
  ),
  page(
    'account_risk_warning',
    'suspended for good',
    'es',
    '/aviso',
    card(
      'Suspendimos tu cuenta',
      text('Detectamos comportamientos que incumplen nuestros Términos y condiciones.') + links('Apelar;Salir'),
    ),
  ),
  page(
    'account_risk_warning',
    'shop penalised',
    'zh',
    '/home',
    panel('首页;商品', '工作台', figures) +
      dialog('违规处罚通知', text('您的店铺因严重违规已被限制经营，请在7天内申诉。') + button('去申诉')),
  ),
  page(
    'account_risk_warning',
    'frozen',
    'ja',
    '/home',
    app('ご利用のアカウントは凍結されています', text('ルールに違反していると判断されました。') + links('異議申し立て')),
  ),
  page(
    'account_risk_warning',
    'possible break-in',
    'ru',
    '/restore',
    card(
      'Мы временно заблокировали ваш профиль',
      text('Похоже, им пытались воспользоваться посторонние.') + button('Восстановить доступ'),
    ),
  ),
  page(
    'permission_screen',
    'requested permissions',
    'de',
    '/common/consent',
    card(
      'Angeforderte Berechtigungen',
      text('ReportBot möchte:') +
        list('Ihr Profil lesen', 'E-Mails in Ihrem Namen senden') +
        button('Abbrechen') +
        button('Akzeptieren'),
    ),
  ),
  page(
    'permission_screen',
    'not assigned',
    'en',
    '/app/tile',
    card(
      'Sorry, you can’t open this app',
      text('Your administrator has not assigned it to you. Ask them for access.') + links('Go to homepage'),
    ),
  ),
  page(
    'permission_screen',
    'share data with a service',
    'ko',
    '/connect',
    card(
      '셀러툴에서 회원님의 정보에 접근하려고 합니다',
      choices('checkbox', '프로필 정보;주문 내역') + button('취소') + button('동의하고 계속하기'),
    ),
  ),
  page(
    'permission_screen',
    'rights too low',
    'fr',
    '/compta',
    panel(
      'Accueil;Ventes',
      'Comptabilité',
      text('Vous ne disposez pas des droits nécessaires pour consulter cette page.') + links('Retour'),
    ),
  ),
  page(
    'sensitive_page',
    'payment methods',
    'en',
    '/hub/wallet',
    panel(
      'Overview;Invoices',
      'Payment methods',
      list('Visa ending 4242 ' + button('Remove')) + button('Add payment method'),
    ),
  ),
  page(
    'sensitive_page',
    'bank transfer',
    'it',
    '/operazioni/nuova',
    app(
      'Nuovo bonifico',
      form(input('Beneficiario'), input('IBAN', 'name=iban'), input('Importo'), button('Prosegui')),
    ),
  ),
  page(
    'sensitive_page',
    'leave the service',
    'pt',
    '/conta/sair',
    app(
      'Encerrar sua conta',
      text('Seus anúncios e seu histórico serão apagados.') +
        form(choices('radio', 'Não uso mais;Outro motivo'), button('Continuar')),
    ),
  ),
  page(
    'sensitive_page',
    'security options',
    'nl',
    '/mijn/veilig',
    panel(
      'Profiel;Beveiliging',
      'Inloggen en beveiliging',
      list(
        'E-mailadres ' + button('Wijzigen'),
        'Wachtwoord ' + button('Wijzigen'),
        'Tweestapsverificatie ' + button('Uitzetten'),
      ),
    ),
  ),
  page(
    'sensitive_page',
    'expired password',
    'pl',
    '/haslo',
    card('Twoje hasło wygasło', form(password('Nowe hasło'), password('Powtórz hasło'), button('Ustaw'))),
  ),
  page(
    null,
    'managed accounts',
    'en',
    '/manager/accounts',
    panel(
      'Accounts;Reports',
      'Client accounts',
      banner('3 client accounts are suspended. ' + links('Filter')) +
        table('Client;Status', 'Acme;Suspended', 'Bolt;Active', 'Cora;Account restricted'),
    ),
  ),
  page(
    null,
    'help on appeals',
    'de',
    '/hilfe/sperre',
    article(
      'Ihr Konto wurde gesperrt: was nun?',
      'Wenn Ihr Konto gesperrt wurde, erhalten Sie eine E-Mail mit dem Grund.',
      'Sie können innerhalb von 30 Tagen Einspruch einlegen.',
      'War dieser Artikel hilfreich?',
    ),
  ),
  page(
    null,
    'fraud advice at a bank',
    'fr',
    '/comptes',
    panel(
      'Comptes;Cartes',
      'Mes comptes',
      figures,
      banner(
        'Attention aux fraudes : nous ne vous demanderons jamais votre code de sécurité, même si l’on vous dit que votre compte est bloqué.',
      ),
    ),
  ),
  page(
    null,
    'listing paused',
    'es',
    '/publicaciones',
    panel(
      'Resumen;Publicaciones',
      'Publicaciones',
      banner('Pausamos una publicación de tu cuenta por falta de stock.') + figures,
    ),
  ),
  page(
    null,
    'roles table',
    'it',
    '/ruoli',
    panel(
      'Utenti;Ruoli',
      'Ruoli e autorizzazioni',
      table('Ruolo;Ordini;Report', 'Editor;Consenti;Accesso negato', 'Ospite;Accesso negato;Consenti'),
    ),
  ),
  page(
    'sensitive_page',
    'invoice in the billing section',
    'pt',
    '/billing/invoices/19',
    panel('Início;Faturas', 'Fatura 19', text('Forma de pagamento: Visa final 1881') + figures + button('Baixar PDF')),
  ),
  page(
    null,
    'mail with a code',
    'ja',
    '/mail/3',
    panel(
      '受信箱;送信済み',
      '確認コードのお知らせ',
      text('差出人: info@shop.test', '次の確認コードを入力してください: 391022') + button('返信') + button('転送'),
    ),
  ),
  page(
    null,
    'notice board',
    'ko',
    '/board',
    panel(
      '홈;공지',
      '공지사항',
      list(
        links('계정 정지 기준 변경 안내'),
        links('2단계 인증 도입 안내'),
        links('비밀번호 변경 캠페인'),
        links('추석 배송 일정'),
      ),
    ),
  ),
  page(
    null,
    'redeem a voucher',
    'zh',
    '/verify',
    panel('首页;核销', '团购券验证', form(input('请输入券码', 'name=code'), button('验证'))),
  ),
  page(
    null,
    'user just blocked',
    'ru',
    '/admin/users/7',
    panel(
      'Пользователи;Отчёты',
      'Иван Петров',
      banner('Аккаунт пользователя заблокирован.') + figures + button('Разблокировать'),
    ),
  ),
  page(
    null,
    'search in help',
    'tr',
    '/ara?q=giris',
    boxes(
      '“giriş yapamıyorum” için sonuçlar',
      list(links('Hesabım askıya alındı'), links('Doğrulama kodu gelmiyor'), links('Şifremi nasıl değiştiririm?')),
    ),
  ),
  page(
    null,
    'shipping address',
    'pl',
    '/zamowienia/4/adres',
    panel(
      'Start;Zamówienia',
      'Potwierdź adres dostawy',
      form(
        input('Ulica'),
        input('Kod pocztowy', 'name=code maxlength=6 inputmode=numeric'),
        input('Telefon', 'type=tel'),
        button('Dalej'),
      ),
    ),
  ),
  page(
    null,
    'sign up for a webinar',
    'nl',
    '/webinar',
    boxes('Aanmelden voor het webinar', form(input('Naam'), input('E-mail', 'type=email'), button('Aanmelden'))),
  ),
  page(
    null,
    'plan upsell',
    'en',
    '/reports',
    panel('Home;Reports', 'Reports', figures) +
      dialog(
        'Get access to custom reports',
        text('Your account is limited to 3 reports on the Starter plan.') + button('Not now') + button('See plans'),
      ),
  ),
  page(
    null,
    'share a document',
    'de',
    '/dok/5',
    app('Quartalsplan', figures) +
      dialog(
        'Dokument freigeben',
        input('E-Mail', 'type=email') + text('Nur Personen mit Zugriff können den Link öffnen.') + button('Fertig'),
      ),
  ),
  page(
    null,
    'server error',
    'fr',
    '/stats',
    card(
      'Une erreur est survenue',
      text('Nous ne pouvons pas accéder à vos données. Vérifiez votre connexion et réessayez.') + button('Réessayer'),
    ),
    500,
  ),
  page(
    null,
    'basket',
    'es',
    '/carrito',
    boxes(
      'Tu carrito',
      figures + input('Código promocional', 'name=code') + text('Pago seguro con tarjeta') + button('Ir a pagar'),
    ),
  ),
  page(
    null,
    'plugin list',
    'en',
    '/wp-admin/plugins.php',
    panel(
      'Posts;Plugins;Settings',
      'Plugins',
      banner('Plugin deactivated.') +
        table(
          'Plugin;About',
          'Simple CAPTCHA;Asks visitors to prove they are human',
          'Login Guard;Locks accounts after too many attempts',
        ),
    ),
  ),
  page(
    null,
    'password was changed',
    'it',
    '/home',
    panel('Home;Ordini', 'Panoramica', figures, banner('La tua identità è stata verificata. Grazie!')),
  ),
  page(
    null,
    'approve expenses',
    'pt',
    '/aprovacoes',
    panel(
      'Início;Aprovações',
      'Solicitações de acesso',
      table(
        'Pessoa;Pedido;Ação',
        'Rui;quer acessar Vendas;' + button('Permitir') + button('Negar'),
        'Ana;quer acessar RH;' + button('Permitir') + button('Negar'),
      ),
    ),
  ),
  page(
    null,
    'delivery settings of a listing',
    'ja',
    '/items/3/edit',
    panel('商品;注文', '商品の配送設定', form(input('送料'), input('発送までの日数'), button('保存'))),
  ),
  page(null, 'settlements', 'ko', '/settlement', panel('홈;정산', '결제 내역', figures + button('엑셀 다운로드'))),
  page(
    null,
    'forum thread',
    'zh',
    '/bbs/812',
    article('账号被封了怎么办？', '昨天登录时提示账号存在异常，要求完成人机验证。', '回复：联系客服申诉就可以了。') +
      links('登录;注册'),
  ),
  page(
    null,
    'age question',
    'ru',
    '/catalog/wine',
    boxes('Каталог', figures) +
      dialog('Подтвердите возраст', text('Вам уже есть 18 лет?') + button('Да') + button('Нет')),
  ),
  page(
    null,
    'empty list',
    'tr',
    '/ihlaller',
    panel('Özet;Uyarılar', 'Hesap durumu', text('Hesabınızda herhangi bir kısıtlama bulunmuyor.')),
  ),
  page(
    null,
    'connected tools',
    'pl',
    '/integracje',
    panel(
      'Start;Integracje',
      'Integracje',
      list('Hurtownia: ma dostęp do zamówień ' + button('Otwórz'), 'Kurier: ma dostęp do adresów ' + button('Otwórz')),
    ),
  ),
  page(
    null,
    'new contact',
    'en',
    '/contacts/new',
    panel('Contacts;Deals', 'New contact', form(input('Email', 'type=email name=email'), button('Next'))),
  ),
  page(
    null,
    'template of a reset mail',
    'nl',
    '/sjablonen/2',
    panel(
      'Campagnes;Sjablonen',
      'Sjabloon bewerken',
      input('Onderwerp', 'value="Wijzig je wachtwoord"') +
        '<div contenteditable>Je account is geblokkeerd. Bevestig je identiteit.</div>' +
        button('Opslaan'),
    ),
  ),
  page(
    null,
    'status page',
    'en',
    '/incidents/4',
    article(
      'Some users are unable to sign in',
      'Resolved: verification codes were delayed between 09:10 and 09:40 UTC.',
      'A few accounts were locked in error and have been restored.',
    ),
  ),
  page(
    null,
    'last sign-in note',
    'de',
    '/start',
    panel(
      'Start;Umsätze',
      'Finanzübersicht',
      text('Letzte Anmeldung: gestern, 18:02. Fehlgeschlagene Anmeldeversuche: 0') + figures + links('Karte sperren'),
    ),
  ),
];
