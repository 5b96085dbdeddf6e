import type { Vocabulary } from './vocabulary';

export const es: Vocabulary = {
  signIn: `
    inici(ar|a|e) (la )?sesión|inicio de sesión|acceder|ingresar|identifícate|elige una cuenta
    selecciona una cuenta`,
  signOut: 'cerrar (la )?sesión|salir',
  signedOut: `
    (vuelve|vuelva|debes|debe|necesitas) (a )?iniciar sesión|inici(a|e) sesión (para|de nuevo|nuevamente)
    se ha cerrado (tu|su|la) sesión`,
  sessionEnded: 'sesión (ha )?(caducad*|expirad*|expiró|caducó|finalizado)',
  captcha: `
    no (soy|eres|es) un robot|(eres|es) (un )?(ser )?humano|eres un robot
    (escribe|introduce|introduzca|ingresa) los caracteres|comprobando (tu|su) navegador|eres una persona( real)?
    (texto|código|letras|caracteres) ~(de|en) la imagen`,
  verification: `
    (verifi|confirm|valid)* (tu|su) identidad|(verificación|autenticación) (en|de) dos (pasos|factores)
    (introduce|introduzca|ingresa|ingrese|escribe) el código|(enviado|enviamos) un código|que eres tú
    aprueba el inicio|pregunta (secreta|de seguridad)|no reconocemos (este|tu) (dispositivo|equipo|navegador)`,
  risk: `
    (tu|su|esta) cuenta (* )?(ha sido|está|fue|se ha|será|ha quedado) (* )?(suspendid|bloquead|inhabilitad|restringid|desactivad|limitad|comprometid)*
    actividad (inusual|sospechosa) (detectada|en (tu|su))|(hemos detectado|detectamos) ~(inusual|sospechos*)
    ^cuenta (suspendida|bloqueada|restringida)|hemos (suspendido|bloqueado|restringido|limitado) (tu|su) cuenta
    demasiad* (intentos|solicitudes)|(estás|te hemos) bloqueado|se te bloqueó|ya no puedes (anunciarte|vender)
    (pagos|retiros) (están|han sido) (suspendid|retenid|pausad)*
    (ha|han) (suspendido|bloqueado|inhabilitado|restringido) (la|esta) cuenta`,
  consent: '(quiere|solicita|desea|necesita) ~(acceder|acceso|permisos?)|(autorizar|permitir) ~(acceso|acced*)',
  allow: 'permitir|autorizar|aceptar|continuar',
  denied: `
    acceso (denegado|restringido)|no tienes? (los )?(permisos?|acceso|autorización)|no estás? autorizad*
    solicita(r)? acceso|necesitas? (permiso|acceso)|permisos insuficientes|solo (los |para )?administradores
    es privad*|solo para miembros|solicitar unirse`,
  passwordChange: '(cambi|restablec|actualiz)* (la |tu |su |de |mi )?contraseña',
  paymentPage: `
    pago( seguro)?|facturación( y pagos)?|(añadir |agregar )?(métodos?|formas?|datos|información|medios?) de pago
    finalizar (la )?compra|tramitar pedido|(nueva )?transferencia|enviar dinero|retirar (dinero|fondos)`,
  settings: 'configuración|ajustes|preferencias|(inicio de sesión|contraseña) y seguridad',
  accountDeletion: '(elimin|cerr|borr|desactiv|cancel)* (de )?(la |tu |su |mi |esta )?cuenta',
  explains: 'cómo|qué (es|son|hacer)|por qué|guía|consejos|más información',
  password: 'contraseña( actual)?',
  newPassword: 'nueva contraseña|contraseña nueva',
  cardField: 'número de (la )?tarjeta',
  codeField: `
    código (de verificación|de seguridad|de confirmación|de un solo uso|de [68] dígitos|de autenticación)
    código de (respaldo|recuperación)`,
  message: 'mensaje|respuesta|comentario',
  search: 'buscar|búsqueda|filtrar',
  remove: 'eliminar|borrar|quitar|suprimir|vaciar (la )?papelera|se eliminará*',
  viewThing: 'filtros?|búsqueda|comparación',
  layout: 'selección|columnas?|vista',
  pay: `
    pagar|(confirmar|realizar|completar) (el |la )?(pago|pedido|compra|transferencia)|transferir (fondos|dinero)`,
  buy: 'comprar|recargar saldo',
  send: 'enviar (el |un |la )?(mensaje|respuesta|correo|invitación)|publicar comentario',
  sendOrSubmit: 'enviar|responder|publicar|comentar',
  settingChange: 'desactivar ~dos (pasos|factores)|cambiar (el )?correo|revocar|cancelar (la )?suscripción',
  save: 'guardar|aplicar|actualizar|crear',
  confirm: 'sí|confirmar|continuar|aceptar',
  cancel: 'cancelar|cerrar|volver|atrás',
  account: 'cuenta|perfil|seguridad|privacidad',
  yourAccount: '(tu|su) (cuenta|tienda)',
  restricted: `
    suspend*|bloque*|inhabilit*|restring*|desactiv*|limitad*(?! a )|en riesgo|en revisión|infring*|suspensión
    restricci*|limitamos|retenid*|comprometid*`,
  unrestricted: 'sin restricciones|no (está|tiene) (bloque|suspend|restri)*|restablecida',
  code: 'código|dígitos',
  channel: 'enviad*|enviamos|recibir|teléfono|móvil|celular|correo',
  otherCode: 'cupón|vale|regalo|descuento|seguimiento',
  robot: 'humano|(solicitudes|tráfico) automatizad*|persona real|tráfico (inusual|sospechoso)',
  order: 'pedido|compra|pago',
  prove: 'verifi(ca|car|que|cación|cando)|confirm(a|ar|e)|aprueba|aprobar|valid(a|ar)|validación',
  identity: 'identidad|(eres|seas) tú|es usted|cuenta (es tuya|te pertenece)',
  device: 'teléfono|móvil|celular|aplicación|dispositivo|llave de seguridad',
  puzzle: 'rompecabezas|desafío|acertijo|deslizador|gira|arrastra|desliza',
  browser: 'navegador|conexión',
  resend: 'reenviar|volver a enviar|otro método|otra (forma|manera)|no (recib*|has recibido|me llegó)',
  appeal: `
    apela(r|ción)|solicitar (una )?revisión|proteger (mi|tu|la) cuenta|fui yo|recuperar (mi|tu|la) cuenta`,
  suspicious: 'inusual*|sospechos*|no autorizad*|alguien',
  advice: 'nunca (te|le) (pedi|solicita)*|estafadores',
  others: 'clientes?|comprador*|usuarios?|este pedido',
  maintenance: 'mantenimiento',
  done: 'gracias|con éxito|correctamente|completad*|verificada|confirmad*',
  session: 'sesión',
  ended: 'caduc(ó|ad*)|expir(ó|ad*)|finaliz(ó|ad*)|cerr(ó|ado|amos)',
  returning: 'bienvenid* de nuevo|olvid*|recordarme',
  rights: 'permisos?|privilegios|autorización',
  lacking: 'no|sin|falta*|necesita*',
  administrator: 'administrador*|propietario',
  access: 'acceso|acceder|rol',
  deny: 'rechazar|denegar',
  reply: 'responder|comentar',
  workItem: 'campañas?|anuncios?|productos?|publicación|informes?|artículos?',
  check: 'comprob*|comprueba|asegurarnos',
  notified: '(enviamos|enviado) una (notificación|solicitud)',
  breach: 'incumpl*|infring*|infracci*|violaci*',
  inAccount: 'en (tu|su) (cuenta|tienda)',
  ask: 'pide*|pídele|contacta*|comunícate',
  securityCheck: '(control|comprobación|verificación) de seguridad',
  use: 'uso|funciones',
  weRestricted: 'suspendimos|bloqueamos|restringimos|inhabilitamos|hemos (suspendido|bloqueado|restringido)',
  next: 'siguiente|continuar',
  idle: 'inactividad',
  failure: 'no se (pudo|ha|guardo)|no valid[oa]|invalid[oa]|rechazad[oa]|fallo',
  completion: 'guardad[oa]s?|actualizad[oa]|cread[oa]|enviad[oa]|exito|correctamente',
};
