import type { Vocabulary } from './vocabulary';

export const nl: Vocabulary = {
  signIn: 'inloggen|aanmelden|meld (je|u) aan|kies een account',
  signOut: 'uitloggen|afmelden',
  signedOut: `
    log (opnieuw|eerst) in|meld (je|u) opnieuw aan|log in om|moet ~(ingelogd zijn|inloggen)
    bent (uitgelogd|afgemeld)`,
  sessionEnded: 'sessie (is )?verlopen|automatisch (uitgelogd|afgemeld)',
  captcha: `
    geen robot|(een )?mens bent|ben je een (mens|robot)|(typ|voer) de tekens|een echt persoon bent
    (tekst|code|letters|tekens) ~(in|uit|van) de afbeelding`,
  verification: `
    (bevestig|verifieer) (je|uw) identiteit|tweestapsverificatie|tweefactor*|verificatie in twee stappen
    voer de ~code|code ~(gestuurd|verzonden)|dat (jij|u) het bent|bevestig ~(inlogpoging|in de app)
    (geheime |beveiligings)vraag|herkennen (dit|je|uw) (apparaat|browser) niet`,
  risk: `
    (je|uw|jouw|dit) account (is|wordt|werd) (* )?(geblokkeerd|opgeschort|vergrendeld|uitgeschakeld|beperkt|geschorst)
    (ongebruikelijke|verdachte) activiteit* ~(gedetecteerd|vastgesteld|opgemerkt|je account|uw account)
    ^account (geblokkeerd|opgeschort)|te veel (*pogingen|verzoeken)|bent tijdelijk geblokkeerd
    kunt niet meer (adverteren|verkopen)|uitbetalingen zijn ~(gepauzeerd|opgeschort)`,
  consent: '(wil|vraagt) ~(toegang|toestemming)|toegang (geven|verlenen) tot',
  allow: 'toestaan|autoriseren|accepteren|machtigen|doorgaan',
  denied: `
    toegang geweigerd|geen (toegang|toestemming|rechten|machtiging)|niet gemachtigd|toegang (aanvragen|vereist|nodig)
    onvoldoende rechten|alleen (voor )?beheerders|is privé|alleen voor leden`,
  passwordChange: 'wachtwoord (wijzigen|veranderen|opnieuw instellen|instellen)|wijzig (je |uw )?wachtwoord',
  paymentPage: `
    afrekenen|betalen|betaling|facturering|facturatie|betaal(methode*|gegevens|wijze)( toevoegen)?
    bestelling afronden|(nieuwe )?overboeking|overschrijven|geld opnemen`,
  settings: '*instellingen|voorkeuren|(inloggen|aanmelden|wachtwoord) en beveiliging',
  accountDeletion: 'account (* )?(verwijderen|opheffen|sluiten|deactiveren)|verwijder (je |uw |mijn )?account',
  explains: 'hoe|wat (is|zijn|te)|waarom|handleiding|meer informatie',
  password: '(huidig )?wachtwoord',
  newPassword: 'nieuw wachtwoord',
  cardField: '(credit)?(kaart|card)nummer',
  codeField: `
    (verificatie|beveiligings|bevestigings|sms-)code|eenmalige code|[68]-cijferige code|(back-?up|herstel)code`,
  message: 'bericht|antwoord|reactie',
  search: 'zoek*',
  remove: 'verwijder(en)?|wissen|prullenbak legen',
  viewThing: 'zoek*|sortering|cookie*',
  layout: 'selectie|kolom*|weergave*',
  pay: 'betalen|betaal|(bestelling|betaling) (plaatsen|bevestigen)|plaats bestelling|overboeken',
  buy: 'kopen|koop nu|nu bestellen',
  send: '(bericht|antwoord|e-mail|reactie) (verzenden|versturen|plaatsen)|(verstuur|verzend) (bericht|e-mail)',
  sendOrSubmit: 'verzenden|versturen|verstuur|verzend|beantwoorden',
  settingChange: 'tweestaps* uitschakelen|e-mailadres wijzigen|intrekken|abonnement opzeggen',
  save: 'opslaan|bewaren|toepassen|bijwerken|aanmaken',
  confirm: 'ja|bevestig(en)?|doorgaan',
  cancel: 'annuleren|nee|sluiten|terug',
  account: 'account*|profiel*|beveiliging*',
  yourAccount: '(je|jouw|uw) (*account|winkel)',
  restricted: `
    geblokkeerd|opgeschort|vergrendeld|uitgeschakeld|beperkt(?! tot)|geschorst|gedeactiveerd|beperking*|blokkade
    bevroren|gehackt`,
  unrestricted: 'geen beperkingen|niet (meer )?geblokkeerd|hersteld',
  code: 'cijfer*',
  channel: 'gestuurd|verzonden|telefoon*',
  otherCode: 'korting*|cadeau*|pakket|postcode|nieuwsbrief|webinar*|cursus*|evenement*|workshop*',
  robot: 'mens|geautomatiseerd* (verzoeken|verkeer)|(ongebruikelijk|verdacht) verkeer',
  order: 'bestelling|betaling|bestellen',
  prove: 'bevestig(en|ing)?|verifi(eer|ëren|catie)|goedkeur*|keur',
  identity: 'identiteit*|(jij|u) het (echt )?bent|account van (jou|u) is',
  device: 'telefoon|apparaat|beveiligingssleutel',
  puzzle: 'puzzel|schuif*|draai|sleep',
  browser: 'verbinding',
  resend: 'opnieuw (verzenden|versturen|sturen)|andere (manier|methode)|niet ontvangen|geen code',
  appeal: 'bezwaar|beoordeling aanvragen|account (beveiligen|herstellen)|was ik',
  suspicious: 'ongebruikelijk*|verdacht*|ongeautoriseerd*|iemand',
  advice: '(vragen|vraagt) (* )?nooit|oplichters',
  others: 'klant(en)?|kopers?|gebruikers?|deze bestelling',
  maintenance: 'onderhoud*|storing',
  done: 'bedankt|gelukt|geslaagd|voltooid|is (bevestigd|geverifieerd)',
  session: 'sessie',
  ended: 'verlopen|beëindigd|uitgelogd|afgemeld',
  returning: 'welkom terug|vergeten|ingelogd blijven|onthoud mij',
  rights: '*rechten(?! voorbehouden)|machtiging*|bevoegd*',
  lacking: 'niet|geen|onvoldoende|ontbre*',
  administrator: 'beheerders?|eigenaar',
  access: 'toegang|rol',
  deny: 'weigeren|afwijzen',
  reply: 'beantwoorden|doorsturen|reageren',
  workItem: 'campagne*|advertentie*|product*|rapport*',
  check: 'control(e|eer|eren)',
  notified: '(melding|verzoek) ~(gestuurd|verzonden)',
  breach: 'schend*|overtred*|in strijd met|misbruik',
  inAccount: 'in (je|jouw|uw) (*account|winkel)',
  ask: 'vraag|neem contact',
  securityCheck: '(beveiligings|veiligheids)controle',
  use: 'gebruik|functies',
  weRestricted: '(we hebben|hebben we|wij hebben) ~(geblokkeerd|opgeschort|beperkt|vergrendeld)',
  next: 'volgende|doorgaan|verder',
  idle: 'inactiviteit',
  failure: 'niet opgeslagen|kon niet|fout|mislukt|ongeldig|geweigerd',
  completion: 'opgeslagen|bijgewerkt|aangemaakt|verzonden|gelukt',
};
