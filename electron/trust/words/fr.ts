import type { Vocabulary } from './vocabulary';

export const fr: Vocabulary = {
  signIn: `
    se connecter|connexion|connectez-vous|s'identifier|identifiez-vous|me connecter|choisir un compte
    sélectionnez un compte`,
  signOut: '(se |me )?déconnecter|déconnexion',
  signedOut: `
    veuillez vous (re)?connecter|(re)?connectez-vous pour|devez (être connecté*|vous connecter)
    (connexion|authentification) requise|avez été déconnecté*`,
  sessionEnded: 'session (a |est )?expiré*',
  captcha: `
    pas un robot|êtes (bien )?(un )?(être )?humain|êtes-vous (un )?(humain|robot)
    (saisissez|recopiez|entrez) les caractères|vérification de votre navigateur|faites glisser ~puzzle
    êtes une vraie personne|(texte|code|lettres|caractères) ~(de|dans|sur) l'image`,
  verification: `
    (vérifi|confirm)* (de )?votre identité|(validation|vérification|authentification) (en|à) deux (étapes|facteurs)
    (saisissez|entrez) le code|avons envoyé un code|qu'il s'agit bien de vous|c'est bien vous
    (approuvez|validez|confirmez) (la|votre) connexion|question (secrète|de sécurité)
    ne reconnaissons pas (cet|votre) (appareil|ordinateur|navigateur)`,
  risk: `
    (votre|ce) compte (* )?(a été|est|sera) (* )?(suspendu|bloqué|verrouillé|désactivé|restreint|limité|compromis)
    activité (inhabituelle|suspecte) (a été )?(détectée|sur votre)
    avons (détecté ~(inhabituelle|suspecte)|(suspendu|bloqué|restreint) votre compte)
    ^compte (suspendu|bloqué|verrouillé)|trop de (tentatives|requêtes)|êtes temporairement bloqué*
    ne pouvez plus (vendre|diffuser)|(versements|virements|retraits) (sont|ont été) (suspendus|bloqués)`,
  consent: '(souhaite|veut|demande) ~(accéder|accès|autorisation)|autoriser ~(accéder|accès)',
  allow: 'autoriser|accepter|continuer|accorder',
  denied: `
    accès (refusé|interdit)|n'avez pas (* )?(l'autorisation|les droits|accès|la permission|les autorisations)
    n'êtes pas autorisé*|demande(r|z) (l'|un )accès|autorisation (est )?(nécessaire|requise)
    réservée? aux administrateurs|droits insuffisants|est privée?|réservée? aux membres|demander à rejoindre`,
  passwordChange: '(modifi|chang|réinitialis|définir)* (le |de |du |votre |mon |un nouveau )?mot de passe',
  paymentPage: `
    paiement( sécurisé)?|facturation( et paiements?)?|(ajouter un )?(moyens?|modes?|informations) de paiement
    (finaliser|valider) (la|votre|ma) commande|(nouveau |faire un )?virement|coordonnées bancaires
    (retrait|retirer) de(s)? fonds`,
  settings: 'paramètres|réglages|préférences|(connexion|mot de passe) et sécurité',
  accountDeletion: `
    (supprim|ferm|clôtur|désactiv|suppression)* (définitivement )?(le |du |de |de votre |votre |mon |ce )?compte`,
  explains: "comment (*er|*ir|faire|fonctionne*)|pourquoi|qu'est-ce|que faire|en savoir plus|conseils|tutoriel",
  password: '(ancien )?mot de passe( actuel)?',
  newPassword: 'nouveau mot de passe',
  cardField: 'numéro de (la |votre )?carte|cryptogramme',
  codeField: `
    code (de vérification|de validation|de sécurité|de confirmation|à usage unique|à [68] chiffres|reçu|d'authentification)
    code de (secours|récupération)`,
  message: 'réponse|commentaire',
  search: 'recherche*|filtrer',
  remove: `
    supprimer|effacer|retirer|vider la corbeille|mettre à la corbeille|ser(a|ont) (définitivement )?supprimé*`,
  viewThing: 'filtres?|recherche|tri|comparateur',
  layout: 'sélection|colonnes?|affichage',
  pay: 'payer|(confirmer|valider|passer) (le |la |ma |mon )?(paiement|commande|achat|virement)|régler',
  buy: 'acheter|commander',
  send: "envoyer (le |la |un |une |l')?(message|réponse|e-mail|invitation)|publier (le|un) commentaire",
  sendOrSubmit: 'envoyer|répondre|publier',
  settingChange: `
    désactiver ~deux (facteurs|étapes)|(modifier|changer) (l'|d'|mon )(adresse )?e-mail|révoquer|résilier`,
  save: 'enregistrer|sauvegarder|appliquer|mettre à jour|créer',
  confirm: 'oui|confirmer|continuer|valider',
  cancel: 'annuler|non|fermer|retour',
  account: 'compte|sécurité|confidentialité',
  yourAccount: '(votre|ton) (compte|boutique)',
  restricted: `
    suspen*|bloqué*|verrouillé*|désactiv*|restrei*|limité(?! à)|compromis|enfreint|restriction*|blocage|gelé|clôturé
    piraté`,
  unrestricted: "aucune (restriction|suspension)|n'est (pas|plus) (suspendu|bloqué)|rétabli",
  code: 'chiffres',
  channel: 'envoyé|téléphone|portable|vérification|authentification',
  otherCode: 'cadeau|réduction|suivi|colis|parrainage',
  robot: 'humain|requêtes automati*|vraie personne|trafic (inhabituel|suspect|exceptionnel)',
  order: 'commande|achat|paiement',
  prove: `
    vérification|confirm(er|ez|ation)|valid(er|ez|ation)|approuve(r|z)|prouve(r|z)|`,
  identity: 'identité|bien (de )?vous|compte vous appartient',
  device: 'téléphone|smartphone|application|appareil|clé de sécurité',
  puzzle: 'casse-tête|curseur|défi|énigme|pivoter|glisser',
  browser: 'navigateur|connexion',
  resend: 'renvoyer|autre (méthode|moyen)|pas reçu',
  appeal: "faire appel|contester|demander un examen|sécuris* (mon|votre|le) compte|(c'était|pas) moi",
  suspicious: "inhabituel*|suspect*|non autorisé*|quelqu'un",
  advice: 'demand* jamais|escrocs|fraudeurs',
  others: 'clients?|acheteurs?|utilisateurs?|cette commande',
  maintenance: 'maintenance',
  done: 'merci pour|avec succès|a (bien )?été (vérifié|confirmé|effectué)*|réussie?',
  session: 'session',
  ended: 'expirée?|fermée?|terminée|pris fin|déconnecté*',
  returning: 'bon retour|oublié*|se souvenir de moi|rester connecté*',
  rights: 'droits(?! réservés)|autorisations?|habilit*',
  lacking: 'pas|aucune?|insuffisant*|manqu*',
  administrator: 'administrateur*|propriétaire',
  access: 'accès|accéder|rôle',
  deny: 'refuser',
  reply: 'répondre|transférer|commenter',
  workItem: 'campagnes?|annonces?|produits?|rapports?|publications?',
  check: 'vérifi(er|ez|ons)|assur(e|er|ons)',
  notified: 'envoyé une (notification|demande)|notification ~envoyée',
  breach: 'enfrei*|infraction*|violation*|non-respect|ne respect* pas',
  inAccount: 'dans votre (compte|boutique)',
  ask: 'contactez|demandez',
  securityCheck: '(contrôle|vérification) de sécurité',
  use: 'utilisation|fonctionnalités?',
  weRestricted: 'avons (* )?(suspendu|bloqué|restreint|désactivé|verrouillé)',
  next: 'suivant|continuer',
  idle: 'inactivité',
  failure: 'pas (ete )?enregistre*|impossible|erreur|echec|echoue|invalide|refuse*',
  completion: 'enregistre*|mise? a jour|cree*|envoye*|succes',
};
