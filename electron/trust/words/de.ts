import type { Vocabulary } from './vocabulary';

export const de: Vocabulary = {
  signIn: 'anmelden|anmeldung|einloggen|melde* (sie )?(sich|dich) ~an|konto auswählen',
  signOut: 'abmelden|ausloggen',
  signedOut: `
    (bitte )?melde* (sie )?(sich|dich) (bitte |erneut |wieder |zuerst )?(erneut )?an|anmeldung erforderlich
    (wurden|wurdest) ~abgemeldet|(müssen|musst) ~(angemeldet sein|anmelden)`,
  sessionEnded: '(sitzung|session) (ist )?abgelaufen',
  captcha: `
    kein roboter|(ein )?mensch (sind|bist)|(sind sie|bist du) ein (mensch|roboter)|zeichen ~(bild|abgebildet)
    sicherheitsabfrage|browser wird (über|ge)prüft|ein echter mensch|(text|code|buchstaben) ~(im|aus dem|vom) bild`,
  verification: `
    identität (bestätigen|verifizieren)|bestätige* (sie )?(ihre|deine) identität|zwei-faktor-*
    bestätigung in zwei schritten|code ~(gesendet|geschickt)|geben sie den ~code
    anmeldung ~(bestätigen|genehmigen|freigeben)|dass (sie|du) es (sind|bist)
    (bestätige|genehmige)* (sie )?die anmeldung|sicherheitsfrage|(unbekannte|neue)* gerät* erkannt
    gerät nicht (erkannt|bekannt)|(legitimation|identifizierung) erforderlich|müssen wir (sie|dich) ~identifizieren`,
  risk: `
    (ihr|dein|dieses) *konto (wurde|ist|wird) ~(gesperrt|eingeschränkt|deaktiviert|gefährdet)
    (ungewöhnliche|verdächtige) aktivität* ~(festgestellt|erkannt|ihrem|deinem)|^konto (* )?gesperrt
    haben (ihr|dein) *konto ~(gesperrt|eingeschränkt)|zu viele (fehl*|anfragen|*versuche)
    (sind|bist|wurden|wurdest) vorübergehend (gesperrt|blockiert)
    auszahlungen (sind|wurden) ~(pausiert|ausgesetzt|gesperrt)`,
  consent: `
    (möchte|benötigt|fordert|bittet) ~(zugreifen|zugriff|berechtigung*)|zugriff (erlauben|gewähren)
    angeforderte berechtigungen`,
  allow: 'zulassen|erlauben|autorisieren|gewähren|akzeptieren|zustimmen|weiter',
  denied: `
    zugriff verweigert|keine (* )?(berechtigung*|zugriffsrechte)|keinen zugriff|nicht berechtigt
    zugriff (anfordern|beantragen)|berechtigung* (erforderlich|fehl*)|fehl* ~berechtigung*|ist privat
    nur für mitglieder|beitritt anfragen`,
  passwordChange: '(passwort|kennwort) (ändern|zurücksetzen|festlegen|aktualisieren)',
  paymentPage: `
    kasse|zur kasse|zahlung|bezahlung|bezahlen|abrechnung( und zahlungen)?
    zahlungs(methode*|art*|daten|informationen|mittel)( hinzufügen| wählen)?
    bestellung (prüfen|abschließen|überprüfen)|(neue )?überweisung|bankverbindung|auszahlung( anfordern)?`,
  settings: '*einstellungen|(anmeldung|login|passwort) (und|&) sicherheit',
  accountDeletion: '*konto (* )?(löschen|schließen|auflösen|deaktivieren)|account löschen|kontolöschung',
  explains: `
    wie (sie|man|du|kann|funktioniert|ändere|lösche)|was (ist|sind|tun|passiert)|warum|anleitung|ratgeber
    so (ändern|löschen|schützen|funktioniert|erkennen)|mehr erfahren`,
  password: '(aktuelles |altes )?(passwort|kennwort)',
  newPassword: 'neues (passwort|kennwort)',
  cardField: '(kredit)?kartennummer|kartenprüf*|prüfnummer',
  codeField: `
    (bestätigungs|verifizierungs|sicherheits|einmal|authentifizierungs|sms-)code|einmalpasswort|[68]-stellige* code
    (backup-|wiederherstellungs|ersatz)code`,
  message: 'nachricht|antwort|kommentar',
  search: 'suche|suchen|durchsuchen|suchbegriff',
  remove: 'löschen|entfernen|papierkorb leeren|in den papierkorb|gelöscht werden|unwiderruflich gelöscht',
  viewThing: '*filter|such*|sortierung|vergleich|cookie-*',
  layout: 'auswahl|spalte*|ansicht*|anzeigeeinstellungen',
  pay: `
    (be)?zahlen$|jetzt (be)?zahlen|(zahlungs|kosten)pflichtig *
    (zahlung|kauf|bestellung) (bestätigen|abschließen|absenden|aufgeben)|überweisen`,
  buy: 'kaufen|jetzt bestellen|guthaben aufladen',
  send: '(nachricht|antwort|e-mail|kommentar|einladung) (senden|absenden|abschicken|posten)',
  sendOrSubmit: 'senden|absenden|abschicken|antworten|kommentieren',
  settingChange: '(zwei-faktor*|2fa)~(deaktivieren|aktivieren)|e-mail(-adresse)? ändern|widerrufen|abo* kündigen',
  save: 'speichern|übernehmen|aktualisieren|anlegen',
  confirm: 'ja|bestätigen|fortfahren|weiter',
  cancel: 'abbrechen|nein|schließen|zurück',
  account: '*konto*|profil*|sicherheit*|benachrichtigung*',
  yourAccount: '(ihr|dein)(e[sm])? (*konto*|account*|zugang*|shop)|ihren (online-)?zugang',
  restricted: `
    gesperrt|sperrung|eingeschränkt|einschränkung*|deaktivier*|gefährdet|ausgesetzt|verstoß|verstößt|blockiert
    geschlossen|suspendiert|kompromittiert`,
  unrestricted: 'keine (* )?(einschränkung|sperrung|verst)*|nicht (mehr )?(gesperrt|eingeschränkt)|entsperrt',
  code: '*code|*stellige*|tan',
  channel: 'gesendet|geschickt|telefon*|handy*|smartphone|mobil*',
  otherCode: 'gutschein*|rabatt*|sendung*|postleitzahl|aktionscode|seminar*|kurs|veranstaltung*',
  robot: `
    roboter|mensch|spamschutz|automatisierte* (anfragen|zugriff*)|(ungewöhnlich|verdächtig)* (datenverkehr|anfragen)`,
  order: '*bestell*|kauf*|zahlung*',
  prove: `
    bestätig(e|en|ung)|verifizier(e|en|ung)|freigabe|freigeben|genehmigen|nachweisen`,
  identity: 'identität*|(sie|du) es (wirklich )?(sind|bist)|konto (ihnen|dir) gehört',
  device: 'app|smartphone|handy|gerät|sicherheitsschlüssel',
  puzzle: 'rätsel|*regler|*aufgabe|drehen|ziehen|schieben',
  browser: 'verbindung',
  resend: 'erneut (senden|anfordern)|ander* (methode|verfahren|option)|nicht erhalten|keinen code',
  appeal: `
    einspruch|widerspruch|überprüfung (beantragen|anfordern)|konto (sichern|schützen|entsperren)|war ich`,
  suspicious: 'ungewöhnlich*|verdächtig*|unbefugt*|jemand (anderes|hat)',
  advice: '(nie|niemals) (nach|per|telefonisch)|betrüger*',
  others: 'kund(e|en|in)|käufer*|(be)?nutzer*|diese* bestellung',
  maintenance: 'wartung*|störung',
  done: 'erfolgreich|vielen dank|danke|abgeschlossen|wurde (bestätigt|verifiziert)',
  session: 'sitzung',
  ended: 'abgelaufen|beendet|ungültig|abgemeldet',
  returning: 'willkommen zurück|vergessen|angemeldet bleiben',
  rights: '*berechtigung*|rechte(?! vorbehalten)|berechtigt',
  lacking: 'nicht|keine?|fehl(t|en)|benötig*',
  administrator: 'administrator*|inhaber*',
  access: 'zugriff|zugreifen|rolle|freischalt*',
  deny: 'ablehnen|verweigern',
  reply: 'antworten|weiterleiten|kommentieren',
  workItem: 'kampagne*|anzeigen*|produkt*|artikel*|angebot*|bericht*|beitrag*',
  check: '(über)?prüf(e|en|ung)|sicherstellen|sicherzustellen',
  notified: '(*benachrichtigung|*mitteilung|push-*|anfrage) ~(gesendet|geschickt)',
  breach: '*verstoß*|verstößt|verletz*|missbrauch*',
  inAccount: 'in (ihrem|deinem) (*konto|shop)',
  ask: 'wende*|bitten|kontaktiere*',
  securityCheck: 'sicherheits(check|prüfung|überprüfung)',
  use: 'zugang|nutzung|funktion*',
  weRestricted: '(wir haben|haben wir) ~(gesperrt|eingeschränkt|deaktiviert|ausgesetzt)',
  next: 'weiter|fortfahren',
  idle: 'inaktivität',
  failure: 'nicht (gespeichert|moglich|erlaubt)|konnten? nicht|fehler|fehlgeschlagen|ungultig|abgelehnt',
  completion: 'gespeichert|aktualisiert|erstellt|gesendet|erfolgreich',
};
