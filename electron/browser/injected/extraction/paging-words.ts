const buildPattern = (phrases: string[]): RegExp => new RegExp(`^(?:${phrases.join('|')})$`, 'iu');

/** Whole labels of paging controls, in the supported languages. Markup and URLs identify them in any other. */
export const NEXT_LABEL = buildPattern([
  '(?:go to )?(?:the )?(?:next|older)(?: page| results| entries| posts| \\d+)?',
  'weiter|nächste(?: seite)?|(?:page )?suivante?|(?:página )?siguiente|próxim[ao](?: página)?|seguinte',
  '(?:pagina )?successiv[ao]|avanti|volgende(?: pagina)?|następn[ay](?: strona)?|dalej|sonraki(?: sayfa)?|ileri',
  'далее|впер[её]д|следующая(?: страница)?|次へ|次のページ|다음(?: 페이지)?|下一[页頁]',
]);
export const PREVIOUS_LABEL = buildPattern([
  '(?:go to )?(?:the )?(?:previous|prev|newer)(?: page| results| entries| posts| \\d+)?',
  'vorherige(?: seite)?|(?:page )?précédente?|(?:página )?anterior|(?:pagina )?precedente|vorige(?: pagina)?',
  'poprzedni[ae](?: strona)?|önceki(?: sayfa)?|предыдущая(?: страница)?|前へ|前のページ|이전(?: 페이지)?|上一[页頁]',
]);
export const MORE_LABEL = buildPattern([
  '(?:load|show|view|see|fetch)(?: \\d+)? (?:more|older|next)(?: [\\p{L}\\d]+){0,3}|more (?:results|items|rows)',
  '(?:mehr|weitere)(?: \\p{L}+)? (?:laden|anzeigen)|(?:voir|afficher|charger) plus.{0,20}',
  '(?:cargar|mostrar|ver) más.{0,20}|(?:carregar|mostrar|ver) mais.{0,20}|(?:carica|mostra) (?:altr[eio]|di più).{0,20}',
  'meer (?:laden|tonen|weergeven)|(?:laad|toon) meer|(?:pokaż|załaduj|wczytaj) więcej|daha fazla(?: \\p{L}+)?',
  '(?:показать|загрузить) ещ[её].{0,20}|もっと見る|さらに(?:表示|読み込む)|더 ?보기|(?:加载|查看|显示)更多',
]);
export const PAGE_WORD = /pag[eiía]|págin|seite|stron|sayfa|страниц|ページ|페이지|[页頁]/i;
/** Words by which a lone number states how many rows there are. */
export const ROW_NOUN =
  /items?|results?|rows?|entries|records?|showing|einträge|ergebnisse|éléments|résultats|resultados|registros|risultati|elementi|resultaten|wynik|sonuç|kayıt|результат|записе|件|건|条/i;
export const TOTAL_LABEL = buildPattern([
  '(?:(?:grand |sub)?totals?|totale|totaal|summe|gesamt|razem|suma|toplam|итого|всего|合計|합계|[合总]计):?',
]);
