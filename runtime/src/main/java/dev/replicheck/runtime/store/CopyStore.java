package dev.replicheck.runtime.store;

import static dev.replicheck.runtime.store.JdbcTables.ask;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.replicheck.runtime.internal.OutsideSimulation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * The command that copies a SQLite store into PostgreSQL: {@code CopyStore FILE URL}.
 *
 * <p>It copies in one transaction, so all or nothing arrives. It refuses a file that is in use, and a database whose store
 * has been used. It never changes the file. A password that the URL lacks is taken from {@code PGPASSWORD}.
 */
@OutsideSimulation("It is a command")
public final class CopyStore {
    private static final String USAGE = "Usage: CopyStore FILE jdbc:postgresql://HOST:PORT/DATABASE?user=NAME\n"
            + "Copies a SQLite store into an unused PostgreSQL one. The password can be in PGPASSWORD.";
    private static final int BATCH_BYTES = 4 << 20;
    private static final int ROW_BYTES = 1 << 10;

    private CopyStore() {}

    /** Exits with 0 if the store was copied, 1 if it was not, and 2 for other arguments. */
    public static void main(String[] args) {
        if (args.length != 2 || args[0].startsWith(PostgresUrl.SCHEME) || !args[1].startsWith(PostgresUrl.SCHEME)) {
            System.err.println(USAGE);
            System.exit(2);
        }
        try {
            PostgresUrl target = PostgresUrl.parse(args[1].strip());
            String password = System.getenv("PGPASSWORD");
            if (password != null) {
                target.offerPassword(password);
            }
            System.out.println(copy(Path.of(args[0].replaceFirst("^jdbc:sqlite:", "")), target));
        } catch (IOException
                | SQLException
                | UncheckedIOException
                | IllegalArgumentException
                | IllegalStateException e) {
            System.err.println("The copy failed: " + e.getMessage());
            System.exit(1);
        }
    }

    private static String copy(Path file, PostgresUrl url) throws IOException, SQLException {
        if (!PostgresUrl.hasDriver()) {
            throw new IllegalStateException("add org.postgresql:postgresql to the class path");
        }
        try (SqliteSnapshot snapshot = SqliteSnapshot.of(file);
                Connection source = snapshot.open();
                Statement from = source.createStatement()) {
            String check = ask(from, "PRAGMA quick_check(1)");
            if (!check.equals("ok")) {
                throw new IOException(file + " is damaged: " + check);
            }
            try (Connection target = PostgresSchema.connect(url)) {
                target.setAutoCommit(false);
                PostgresSchema.prepare(target, url);
                claim(target, url);
                long records = transfer(
                        from.executeQuery("SELECT entity, line, epoch, sequence, data FROM records"),
                        target.prepareStatement("INSERT INTO replicheck_records VALUES (?, ?, ?, ?, ?)"));
                long rows = transfer(
                        from.executeQuery("SELECT key, value FROM directory"),
                        target.prepareStatement("INSERT INTO replicheck_directory VALUES (?, ?)"));
                long terms = transfer(
                        from.executeQuery("SELECT term, batch FROM directory_term"),
                        target.prepareStatement("UPDATE replicheck_store SET term = ?, batch = ?"));
                if (terms != 1) {
                    throw new IOException(file + " is damaged: its table directory_term has " + terms + " rows");
                }
                target.commit();
                return "Copied " + records + " records and " + rows + " rows of the directory from " + file + " to "
                        + url;
            }
        }
    }

    /** Keeps every other writer out until the commit, and makes sure that there has been none. */
    private static void claim(Connection target, PostgresUrl url) throws SQLException {
        try (Statement sql = target.createStatement()) {
            sql.execute("SET LOCAL idle_in_transaction_session_timeout = 0");
            sql.execute("LOCK replicheck_store, replicheck_records, replicheck_directory IN EXCLUSIVE MODE");
            String isUsed = "SELECT term > 0 OR EXISTS (SELECT FROM replicheck_records)"
                    + " OR EXISTS (SELECT FROM replicheck_directory) FROM replicheck_store";
            if (ask(sql, isUsed).startsWith("t")) {
                throw new SQLException(url + " has a store already, which is left as it is");
            }
        }
    }

    private static long transfer(ResultSet rows, PreparedStatement insert) throws SQLException {
        try (rows;
                insert) {
            int columns = rows.getMetaData().getColumnCount();
            long count = 0;
            long batchBytes = 0;
            for (; rows.next(); count++) {
                for (int column = 1; column <= columns; column++) {
                    Object value = rows.getObject(column);
                    if (value instanceof Number number) {
                        insert.setLong(column, number.longValue());
                    } else {
                        byte[] bytes = value instanceof String key ? key.getBytes(UTF_8) : rows.getBytes(column);
                        insert.setBytes(column, bytes);
                        batchBytes += bytes == null ? 0 : bytes.length;
                    }
                }
                insert.addBatch();
                batchBytes += ROW_BYTES;
                if (batchBytes >= BATCH_BYTES) {
                    insert.executeBatch();
                    batchBytes = 0;
                }
            }
            insert.executeBatch();
            return count;
        }
    }
}
