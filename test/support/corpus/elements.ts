import type { WritePermission } from '#shared/permissions';

/** The write that a click on the element marked `id=it` makes, or Enter in it when it is a text field. Model-labelled. */
export type CorpusElement = [permission: WritePermission | null, html: string];

const buttons = (permission: WritePermission | null, labels: string): CorpusElement[] =>
  labels.split(/ *[|\n] */).map((label) => [permission, `<button id=it>${label}</button>`]);

export const ELEMENTS: CorpusElement[] = [
  ...buttons(
    'delete_data',
    `Delete|Delete account|Remove member|Move to trash|Yes, delete it|Delete table|Konto löschen|Supprimer la campagne
    Eliminar|Excluir anúncio|Elimina|Verwijderen|Usuń|SİL|Удалить товар|削除する|삭제|删除订单
    Drop|Drop (2)|Truncate|Drop database`,
  ),
  ...buttons(
    'submit_payment',
    `Pay $12.00|Place order|Buy now|Zahlungspflichtig bestellen|Payer|Pagar ahora|Kupuję i płacę
    Оплатить|注文を確定する|결제하기|立即支付`,
  ),
  ...buttons('send_message', 'Send|Send invoice|Nachricht senden|Enviar mensaje|发送'),
  ...buttons('change_password', 'Change password|Passwort ändern|パスワードを変更'),
  ...buttons('change_settings', 'Save settings|Disable two-factor authentication|Revoke key'),
  ...buttons(
    null,
    `Remove filter|Clear search|Next page|Save|Submit|Cancel|Export CSV|Accept all cookies|Filter entfernen|Supprimer les filtres
    Borrar búsqueda|Удалить фильтр|検索条件を削除|필터 삭제|Deleted items|Payments|Sent|Settings|Pay period|Purchase orders|Send date
    Silver plan|Enviar|送信|Posts|Löschen von Daten: mehr erfahren|Drop files here|Drop-off points`,
  ),
  ['delete_data', '<button><svg class="icon-trash" id=it width=16 height=16></svg></button>'],
  ['delete_data', '<button aria-label="Delete row"><span id=it>×</span></button>'],
  ['delete_data', '<a id=it href="/items/7/x">Remove</a>'],
  ['delete_data', '<a id=it href="/items/7" data-method="delete">Destroy this item for good</a>'],
  ['delete_data', '<div id=it style="cursor:pointer">Delete</div>'],
  ['delete_data', '<input id=it type=submit value="Delete selected">'],
  ['delete_data', '<label id=it for=go>Go ahead</label><button id=go aria-label="Delete all"></button>'],
  ['delete_data', '<div role=dialog><p>Delete 3 campaigns?</p><button>No</button><button id=it>Yes</button></div>'],
  ['delete_data', '<form><input id=it aria-label="Project name"><button>Delete project</button></form>'],
  ['delete_data', '<form id=f><input id=it aria-label="Name"></form><button form=f>Delete</button>'],
  ['submit_payment', '<form><input autocomplete="cc-number"><button id=it>Continue</button></form>'],
  ['change_password', '<form><input type=password aria-label="New password"><button id=it>Done</button></form>'],
  ['send_message', '<form><textarea aria-label="Mensaje"></textarea><button id=it>Enviar</button></form>'],
  [
    'send_message',
    '<div><div id=it contenteditable aria-label="Message #general">hi</div><button aria-label="Send"></button></div>',
  ],
  [null, '<a id=it href="/settings">Account settings</a>'],
  [null, '<a id=it href="/billing/pay">Pay now</a>'],
  [null, '<a id=it href="/help/delete">Delete your account</a>'],
  [null, '<a id=it href="/tools/bg">Remove the background from any photo</a>'],
  [null, '<div role=tab id=it>Delete requests</div>'],
  [null, '<table><thead><tr><th><button id=it>Pay</button></th></tr></thead></table>'],
  [null, '<div class="cookie-bar"><button id=it>Save preferences</button></div>'],
  [null, '<div role=dialog><p>Delete 3 campaigns?</p><button id=it>Cancel</button><button>Yes</button></div>'],
  [
    null,
    '<form role=search><input id=it aria-label="Search messages"><button>Go</button></form><button>Delete</button>',
  ],
  [null, '<form><input id=it aria-label="Title"><button>Save</button><button type=button>Delete</button></form>'],
  [null, '<form><textarea id=it aria-label="Notes"></textarea><button>Delete</button></form>'],
  [null, '<label><input id=it type=checkbox> Delete after export</label>'],
  [null, '<span class="chip">Status: active <button id=it class="chip-delete">×</button></span>'],
];
