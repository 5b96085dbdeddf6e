import type { Vocabulary } from './vocabulary';

export const pt: Vocabulary = {
  signIn: `
    entrar|entre (na|com|em)|(fazer|faça) login|iniciar sessão|inicie sessão|acess(ar|e) (a )?(sua )?conta|acessar$
    (escolha|selecione) uma conta`,
  signOut: 'sair|terminar sessão|encerrar sessão',
  signedOut: `
    (faça login|entre|inicie sessão) (novamente|para continuar|para acessar)
    (precisa|necessário) (estar logado|fazer login|iniciar sessão)|foi desconectad*`,
  sessionEnded: 'sessão (foi )?(expirou|expirada|encerrada)',
  captcha: `
    não (sou|é) um robô|(você )?é (um )?humano|digite os caracteres|verificando (o )?seu navegador|você é uma pessoa
    (texto|código|letras|caracteres) ~(da|na) imagem`,
  verification: `
    (verifi|confirm)* (a )?sua identidade|(verificação|autenticação) (em|de) (duas etapas|dois fatores|dois passos)
    (digite|insira|introduza|informe) o código|enviamos um código|que é (mesmo )?você
    (aprove|confirme) o (login|acesso)|pergunta (secreta|de segurança)
    não reconhecemos (este|seu) (dispositivo|navegador)`,
  risk: `
    (sua|esta) conta (de * )?(foi|está|será) (* )?(suspensa|bloqueada|desativada|restrita|restringida|limitada|comprometida)
    atividades? (incomu*|suspeitas?|invulgar) (detectada|na sua|em sua)
    (detectamos|detetámos|identificamos) ~(incomu*|suspeit*)|^conta (suspensa|bloqueada)
    (suspendemos|bloqueamos) (a )?sua conta|muitas (tentativas|solicitações)
    você (está|foi) (temporariamente )?bloquead*|não pode mais (anunciar|vender)
    (repasses|saques|pagamentos) (estão|foram) (suspensos|pausados|retidos)`,
  consent: '(quer|deseja|solicita|solicitando|pretende) ~(acessar|aceder|acesso|permiss*)',
  allow: 'permitir|autorizar|aceitar',
  denied: `
    acesso (negado|restrito)|não (tem|possui) (permiss*|acesso|autorização)|(solicitar|pedir) acesso
    precisa de (permissão|acesso)|sem permissão|(apenas|somente) administradores|é privad*|apenas para membros
    pedir para participar`,
  passwordChange: '(alter|redefin|troc|mud|atualiz)* (a |de |sua |a sua |minha )?(senha|palavra-passe)',
  paymentPage: `
    pagamento|faturamento|faturação|cobrança|(adicionar )?(formas?|métodos?|dados|meios?) de pagamento
    finalizar (a )?(compra|pedido)|(nova )?transferência|dados bancários|saque|sacar( dinheiro)?`,
  settings: 'configurações|definições|preferências|(login|acesso|senha) e segurança',
  accountDeletion: '(exclu|elimin|apag|encerr|desativ)* (de |da )?(a )?(sua |minha |esta )?conta',
  explains: 'o que (é|são|fazer)|por que|saiba mais|dicas',
  password: 'senha( atual)?|palavra-passe',
  newPassword: 'nova (senha|palavra-passe)',
  cardField: 'número do cartão',
  codeField: `
    código (de verificação|de segurança|de confirmação|de autenticação|de acesso)|código de (backup|recuperação)`,
  message: 'mensagem|resposta|comentário',
  search: 'pesquis*|busca',
  remove: 'excluir|apagar|remover|deletar|esvaziar (a )?lixeira|ser(á|ão) excluíd*',
  viewThing: 'pesquisa|busca|ordenação',
  layout: 'seleção|colunas?|exibição',
  pay: `
    (confirmar|efetuar|fazer|concluir) (o |a )?(pagamento|pedido|compra|pix)|finalizar (o )?(pagamento|pedido)`,
  buy: 'adicionar saldo',
  send: 'enviar (a |uma )?(mensagem|resposta|e-mail|convite)',
  sendOrSubmit: 'enviar|responder',
  settingChange: 'desativar ~(duas etapas|dois fatores)|alterar (o )?e-mail|revogar|cancelar (a )?assinatura',
  save: 'salvar|guardar|atualizar|criar',
  confirm: 'sim|confirmar|prosseguir',
  cancel: 'não|fechar|voltar',
  account: 'conta|segurança|privacidade',
  yourAccount: '(sua|tua) (conta|loja)',
  restricted: `
    suspens*|bloque*|desativ*|restri*|em risco|em análise|suspend*|limitad*(?! a )|congelad*|invadid*
    (inabilitad|desabilitad|banid)*`,
  unrestricted: 'sem restrições|não (está|possui|tem) (bloque|suspens|restri)*|reativada',
  code: 'código|dígitos',
  channel: 'telefone|telemóvel|receber',
  otherCode: 'cupom|cupão|presente|desconto|rastre*',
  robot: 'robô|(solicitações|tráfego) automatizad*|pessoa (real|de verdade)|tráfego (incomum|suspeito)',
  order: 'pedido|encomenda|pagamento',
  prove: 'verifi(que|car|cação|cando)|confirm(e|ar|ação)|aprov(e|ar)|valid(e|ar)|(com)?prove|validação',
  identity: 'identidade|é (mesmo |realmente )?você|conta (é sua|pertence a você)',
  device: 'celular|telemóvel|aplicativo|dispositivo|chave de segurança',
  puzzle: 'quebra-cabeça|desafio|controle deslizante|gire|arraste|deslize',
  browser: 'navegador|conexão|ligação',
  resend: 'reenviar|enviar novamente|outr* (método|forma|maneira)|não receb*',
  appeal: `
    contestar|recorrer|(pedir|solicitar) (uma )?(revisão|análise)|proteger (a )?(minha |sua )?conta|fui eu`,
  suspicious: 'incomu*|suspeit*|não autorizad*|alguém',
  advice: 'nunca (pedi|pede|solicita)*|golpistas',
  others: 'clientes?|comprador*|usuários?|utilizador*|este pedido',
  maintenance: 'manutenção',
  done: 'obrigad*|com sucesso|concluíd*|aprovad*',
  session: 'sessão',
  ended: 'expir(ou|ada)|encerrada|terminou|desconectad*',
  returning: 'bem-vind* de volta|esquec*|lembrar de mim|manter conectado',
  rights: 'permiss(ão|ões)|privilégios|autorização',
  lacking: 'não|sem|falta*|precisa',
  administrator: 'administrador*|proprietário',
  access: 'acesso|acessar|aceder|função',
  deny: 'recusar|negar',
  reply: 'encaminhar|comentar',
  workItem: 'campanhas?|anúncios?|produtos?|relatórios?',
  check: 'checando|garantir',
  notified: 'enviamos uma (notificação|solicitação)',
  breach: 'viola*|descumpri*|infra(ção|ções)',
  inAccount: '(na|em) sua (conta|loja)',
  ask: 'peça|contate|fale com',
  securityCheck: 'verificação de segurança',
  use: 'recursos|funcionalidades',
  weRestricted: 'suspendemos|bloqueamos|restringimos|desativamos',
  next: 'avançar|próxim(o|a)|seguinte',
  idle: 'inatividade',
  failure: 'nao foi (possivel|salv[oa])|erro|falha|falhou|rejeitad[oa]',
  completion: 'salv[oa]s?|atualizad[oa]|criad[oa]|sucesso',
};
