import { startMariaDb } from './mariadb';

export const DATABASE_ACCOUNTS = [
  { label: 'ana', username: 'ana', password: 'base-Pass-ana-63' },
  { label: 'bo', username: 'bo', password: 'base-Pass-bo-29' },
];

const SCHEMA = `CREATE DATABASE shop; USE shop;
CREATE TABLE stock (id INT PRIMARY KEY AUTO_INCREMENT, item VARCHAR(40) UNIQUE, units INT, note VARCHAR(40));
INSERT INTO stock (item, units, note) VALUES ('Rope', 1284, 'Dry'), ('Carabiner', 77, 'Locking');
CREATE TABLE tickets (id INT PRIMARY KEY AUTO_INCREMENT, customer VARCHAR(40), total INT);
INSERT INTO tickets (customer, total) SELECT CONCAT('Customer ', seq), seq * 37 % 101 FROM seq_1_to_60;
CREATE DATABASE audit;
CREATE TABLE audit.updates (id INT PRIMARY KEY AUTO_INCREMENT, login VARCHAR(80), note VARCHAR(40));
CREATE TRIGGER log_update AFTER UPDATE ON stock FOR EACH ROW
  INSERT INTO audit.updates (login, note) VALUES (SUBSTRING_INDEX(USER(), '@', 1), NEW.note);`;

/** Starts the database that Adminer and phpMyAdmin manage: `shop.stock` has 2 rows and `shop.tickets` has 60. */
export async function startShopDatabase(directory) {
  const { socketPath, runQuery } = await startMariaDb(directory);
  runQuery(SCHEMA);
  for (const { username, password } of DATABASE_ACCOUNTS)
    runQuery(`GRANT ALL ON shop.* TO ${username}@localhost IDENTIFIED BY '${password}'`);
  return {
    socketPath,
    runQuery,
    readData: () =>
      Object.fromEntries(
        runQuery('SHOW TABLES FROM shop').map((table) => [table, runQuery(`SELECT * FROM shop.${table} ORDER BY 1`)]),
      ),
    ticketList: {
      addFirstItem: () => runQuery("INSERT INTO shop.tickets VALUES (-1, 'Newest customer', 5)"),
      listItems: () => runQuery('SELECT customer FROM shop.tickets ORDER BY id'),
    },
    /** Returns the user of each UPDATE that left `marker` in `stock.note`, including updates that changed nothing. */
    listEditors: (marker) => runQuery(`SELECT login FROM audit.updates WHERE note = '${marker}' ORDER BY id`),
  };
}
