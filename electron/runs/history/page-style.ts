export const PAGE_STYLE = `
:root{color-scheme:light dark;--canvas:light-dark(#f4f4f6,#0d0e11);--surface:light-dark(#fff,#15161a);
--line:light-dark(#e3e3e9,#282a31);--text:light-dark(#1b1c21,#e9eaee);--muted:light-dark(#5c5f6b,#9da1ad);
--info:light-dark(#3a49c2,#a2acff);--tone:var(--muted)}
.info{--tone:var(--info)}
.good{--tone:light-dark(#14713f,#5fd094)}
.warn{--tone:light-dark(#8a5300,#eeb757)}
.bad{--tone:light-dark(#b9252f,#ff8d92)}
*{box-sizing:border-box;margin:0}
body{background:var(--canvas);color:var(--text);font:14px/1.5 Inter,system-ui,sans-serif;overflow-wrap:anywhere}
main{max-width:1000px;margin:auto;padding:48px 24px}
h1{margin-bottom:16px;font-size:30px;line-height:1.25;letter-spacing:-.02em}
h2{margin:36px 0 10px;font-size:16px}
b{font-weight:600}
a{color:var(--info)}
p,dt,th,time,li>span{color:var(--muted);font-size:13px;font-variant-numeric:tabular-nums}
code{font:12px ui-monospace,Menlo,Consolas,monospace}
.kind{color:var(--info);font-weight:600}
dl{display:flex;flex-wrap:wrap;gap:8px 36px}
dd{font-weight:500}
table,details,footer,.none{border:1px solid var(--line);border-radius:10px;background:var(--surface)}
table{width:100%;border-spacing:0}
th,td{padding:10px 16px;text-align:left;vertical-align:baseline}
th{font-weight:500}
td{border-top:1px solid var(--line)}
td:nth-child(2){width:24%}
td time,summary time,.badge{white-space:nowrap}
.none{padding:16px}
.badge{display:inline-block;padding:1px 9px;border-radius:99px;color:var(--tone);font-size:12px;font-weight:600;
background:color-mix(in srgb,var(--tone) 11%,var(--surface))}
.badge::first-letter,td:nth-child(3) p::first-letter{text-transform:uppercase}
details+details{margin-top:8px}
summary{display:flex;align-items:center;gap:14px;padding:12px 16px;cursor:pointer}
summary::before{content:'';flex:none;width:7px;height:7px;border:solid var(--muted);border-width:0 2px 2px 0;rotate:-45deg}
[open]>summary::before{rotate:45deg}
summary b{flex:1}
.about{display:grid;gap:12px;padding:16px;border:solid var(--line);border-width:1px 0;scroll-margin:60px}
.goal{color:var(--text);font-size:14px}
ol{padding:10px 16px;list-style:none}
li{display:grid;grid-template-columns:30px 76px 70px minmax(0,1fr);gap:8px;align-items:baseline;break-inside:avoid}
li>div{position:relative;padding:5px 0 5px 18px;border-left:1px solid var(--line)}
li>div::before{content:'';position:absolute;top:12px;left:-4px;width:7px;height:7px;border-radius:50%;background:var(--tone)}
li p{white-space:pre-line}
li>.quiet::before{background:var(--line)}
.quiet b{margin-right:8px;color:var(--muted);font-size:13px;font-weight:500}
.quiet p{display:inline}
.warn>b,.bad>b,.good>b{color:var(--tone)}
img{display:block;width:min(100%,420px);margin:8px 0 4px;border:1px solid var(--line);border-radius:6px;cursor:zoom-in}
img:focus,img:target{width:100%;cursor:auto}
footer{display:grid;gap:4px;margin-top:36px;padding:16px}
@media print{:root{color-scheme:light}main{padding:0}::details-content{content-visibility:visible}}
`;
