package dev.replicheck.runtime.store;

import static java.util.Objects.requireNonNull;

import java.io.UncheckedIOException;
import java.nio.file.Path;

/**
 * A store in a database that a JDBC URL chooses: SQLite for one machine, or PostgreSQL for several.
 *
 * <p>SQLite needs {@code org.xerial:sqlite-jdbc} on the class path. PostgreSQL needs {@code org.postgresql:postgresql} and
 * {@code com.zaxxer:HikariCP}. No error or log shows a URL's parameters, so a password can be among them.
 */
public sealed interface JdbcStore extends Store, AutoCloseable permits SqliteStore, PostgresStore {
    /**
     * Opens a store, and creates its tables if there are none. This call waits for the database. Later outages only fail
     * operations, which the runtime repeats.
     *
     * @param url {@code jdbc:sqlite:FILE}, or {@code jdbc:postgresql://HOST:PORT/DATABASE?user=NAME&password=SECRET} with
     *     any other parameters of the driver's
     * @throws IllegalArgumentException if the URL is of neither form
     * @throws UncheckedIOException if the database cannot be reached, or holds a damaged or newer store
     * @throws IllegalStateException if a dependency is not on the class path
     */
    static JdbcStore open(String url) {
        String text = requireNonNull(url, "The store's URL is null").strip();
        String sqlite = "jdbc:sqlite:";
        if (text.startsWith(PostgresUrl.SCHEME)) {
            return PostgresStore.open(PostgresUrl.parse(text));
        }
        if (!text.startsWith(sqlite)) {
            throw new IllegalArgumentException(
                    "A store's URL begins with " + sqlite + " or " + PostgresUrl.SCHEME + ", and this one does not");
        }
        String file = text.substring(sqlite.length());
        // To the driver these are no paths, and some of them keep nothing.
        if (file.isEmpty() || file.startsWith(":") || file.startsWith("file:") || file.contains("?")) {
            throw new IllegalArgumentException("After " + sqlite + " comes the path of a file, with no parameters");
        }
        return SqliteStore.open(Path.of(file));
    }

    /** Finishes the operations already asked for and lets go of the database. Later ones fail. */
    @Override
    void close();
}
