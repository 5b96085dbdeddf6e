import type { Vocabulary } from './vocabulary';

export const it: Vocabulary = {
  signIn: "accedi|^accesso$|effettua (l'accesso|il login)|accedere|scegli un account",
  signOut: 'esci|disconnetti(ti)?',
  signedOut: `
    (accedi|effettua l'accesso) (di nuovo|nuovamente|per continuare)
    (devi|necessario) (accedere|effettuare l'accesso)|sei stato disconnesso`,
  sessionEnded: 'sessione (è )?(scaduta|terminata)',
  captcha: `
    non (sono|sei|essere) un robot|(sei|essere) (un )?(essere )?umano|(inserisci|digita) i caratteri
    sei una persona( reale)?|(testo|codice|lettere|caratteri) ~(nell|dell)'immagine`,
  verification: `
    (verifica|conferma) (la tua |dell')identità|(verifica|autenticazione) (in|a) due (passaggi|fattori)
    inserisci il codice|inviato un codice|che sei (davvero )?tu|(approva|conferma|autorizza) l'accesso
    domanda (segreta|di sicurezza)|non riconosciamo (questo|il tuo) (dispositivo|browser)`,
  risk: `
    (tuo|questo|suo) account (è stato|è|verrà|sarà) (* )?(sospeso|bloccato|disattivato|disabilitato|limitato|compromesso)
    attività (insolit*|sospett*) (rilevat*|sul tuo|nel tuo)
    abbiamo (rilevato ~(insolit*|sospett*)|(sospeso|bloccato|limitato) il tuo account)|^account (sospeso|bloccato)
    troppi tentativi|troppe richieste|sei (stato )?temporaneamente bloccat*|non puoi più (vendere|pubblicare)
    (pagamenti|prelievi) sono (stati )?(sospesi|bloccati)|abbiamo notato ~(insolit*|sospett*)
    ^account (* )?(sospeso|bloccato|disabilitato|disattivato)`,
  consent: '(vuole|richiede|chiede|desidera|vorrebbe) ~(accedere|accesso|autorizzazion*)',
  allow: 'consenti|autorizza|accetta|continua',
  denied: `
    accesso negato|non (hai|disponi) (* |dell'|l')?(permess*|autorizzazion*|accesso)|non sei autorizzat*
    richiedi (l')?accesso|autorizzazione (necessaria|richiesta)|permessi insufficienti|riservat* agli amministratori
    è privat*|riservat* ai membri|chiedi di partecipare`,
  passwordChange: '(cambi|modific|reimpost|aggiorn)* (la )?(tua )?password',
  paymentPage: `
    cassa|fatturazione( e pagamenti)?|(aggiungi )?(metod*|dati|modalità) di pagamento
    (completa|conferma) (l'|il tuo )(ordine|acquisto)|(nuovo )?bonifico|invia denaro|prelievo|preleva fondi`,
  settings: 'impostazioni|preferenze|(accesso|password) e sicurezza',
  accountDeletion: `
    (elimin|chiud|cancell|disattiv)* (definitivamente )?(l'|dell'|il tuo |il mio |questo )?account`,
  explains: "come (*re|funziona*|si)|cos'è|cosa (fare|sono)|perché|guida|scopri di più",
  password: 'password attuale',
  newPassword: 'nuova password',
  cardField: 'numero (della |di )?carta',
  codeField: `
    codice (di verifica|di sicurezza|di conferma|monouso|a [68] cifre|di autenticazione)|codice di (backup|recupero)`,
  message: 'messaggio|risposta|commento',
  search: 'cerca|ricerca',
  remove: 'elimina(re)?|rimuovi|rimuovere|cancella(re)?|svuota (il )?cestino',
  viewThing: 'filtri|ricerca|ordinamento',
  layout: 'selezione|colonna|visualizzazione',
  pay: "paga|(conferma|effettua|invia|completa) (il |l')?(pagamento|ordine|acquisto|bonifico)",
  buy: 'acquista|compra ora|ordina ora',
  send: 'invia (il |un |la )?(messaggio|risposta|e-?mail|invito)',
  sendOrSubmit: 'invia|rispondi|pubblica',
  settingChange: "disattiva ~due (fattori|passaggi)|(cambia|modifica) (l')?e-?mail|revoca|disdici",
  save: 'salva|applica|aggiorna|crea',
  confirm: 'sì|conferma|continua|procedi',
  cancel: 'annulla|chiudi|indietro',
  account: 'profilo|sicurezza',
  yourAccount: '(tuo|suo) (account|conto|profilo|negozio)',
  restricted: `
    sospe(so|nsione)|bloccat*|disattiv*|disabilit*|limitat*|a rischio|compromess*|restrizion*|limitazion*|blocco
    violat*`,
  unrestricted: 'nessuna (limitazione|sospensione)|non è (più )?(sospeso|bloccato)|riattivato',
  code: 'codice|cifre',
  channel: 'inviato|telefono|cellulare|ricev*',
  otherCode: 'buono|sconto|regalo|spedizione',
  robot: 'umano|richieste automati*|persona reale|traffico (insolito|sospetto|anomalo)',
  order: 'ordine|acquisto|pagamento',
  prove: 'verific(a|are|hiamo)|conferm(a|are)|approv(a|are)|autorizza|dimostra*',
  identity: 'identità|(sei|sia) (davvero |proprio )?tu|account (è tuo|ti appartiene)',
  device: 'telefono|cellulare|dispositivo|chiave di sicurezza',
  puzzle: 'cursore|rompicapo|sfida|ruota|trascina|scorri',
  browser: 'connessione',
  resend: '(invia|inviare) di nuovo|reinvia|altro (metodo|modo)|non (ho|hai) ricevuto',
  appeal: "ricorso|richiedi (un |una )?(controllo|revisione)|proteggi (il tuo |l')account|ero io",
  suspicious: 'insolit*|sospett*|non autorizzat*|qualcuno',
  advice: 'chieder* mai|truffatori',
  others: 'client(e|i)|acquirent*|utent(e|i)|questo ordine',
  maintenance: 'manutenzione',
  done: 'grazie|con successo|completat*|stat(a|o) (verificat|confermat)*',
  session: 'sessione',
  ended: 'scaduta|terminata|chiusa|disconness*',
  returning: 'bentornat*|dimenticat*|ricordami',
  rights: 'permess(o|i)|autorizzazion*|privilegi|abilitat*',
  lacking: 'non|mancan*|serve|servono',
  administrator: 'amministrator*|proprietario',
  access: 'accesso|accedere|ruolo',
  deny: 'rifiuta|nega',
  reply: 'rispondi|inoltra|commenta',
  workItem: 'campagn(a|e)|annunci*|prodott*|inserzion*|articol*',
  check: 'controll(o|are|a)|assicurar*',
  notified: 'inviato una (notifica|richiesta)',
  breach: 'viola*|non rispett*|abus*',
  inAccount: 'nel tuo (account|negozio)',
  ask: 'contatta|chiedi|rivolgiti',
  securityCheck: '(controllo|verifica) di sicurezza',
  use: 'utilizzo|funzion(i|alità)',
  weRestricted: 'abbiamo (* )?(sospeso|bloccato|limitato|disattivato)',
  next: 'avanti|continua|prosegui',
  idle: 'inattività',
  failure: 'non (e stato )?salvat[oa]|impossibile|errore|non riuscit[oa]|rifiutat[oa]',
  completion: 'salvat[oaie]|aggiornat[oa]|creat[oa]|inviat[oa]',
};
