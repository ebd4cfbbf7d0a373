package dev.replicheck.testkit.store;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** An empty schema on the server of {@code ci/postgres run}. Tests take turns, even across JVMs, since some crash it. */
final class TestDatabase implements BeforeEachCallback, AfterEachCallback {
    static final String URL = "REPLICHECK_POSTGRES_URL";
    static final String WHY = "needs a server: run it under ci/postgres run";

    private FileChannel turn;

    @Override
    public void beforeEach(ExtensionContext context) throws IOException, SQLException {
        turn = FileChannel.open(Path.of(System.getenv("REPLICHECK_POSTGRES_DIR"), "turn"), CREATE, WRITE);
        turn.lock();
        execute("DROP SCHEMA IF EXISTS test CASCADE; CREATE SCHEMA test");
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        turn.close();
    }

    String url() {
        return System.getenv(URL) + "&currentSchema=test";
    }

    int port() {
        return Integer.parseInt(url().replaceAll(".*:(\\d+)/.*", "$1"));
    }

    String password() {
        return url().replaceAll(".*password=(\\w+).*", "$1");
    }

    void execute(String statements) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url());
                Statement sql = connection.createStatement()) {
            sql.execute("SET synchronous_commit = on; " + statements);
        }
    }

    /** Returns the first column of each row. */
    List<String> query(String query) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url());
                Statement sql = connection.createStatement();
                ResultSet row = sql.executeQuery(query)) {
            List<String> values = new ArrayList<>();
            while (row.next()) {
                values.add(row.getString(1));
            }
            return values;
        }
    }

    void crash() throws IOException, InterruptedException {
        run("crash");
    }

    void start() throws IOException, InterruptedException {
        run("start");
    }

    private static void run(String command) throws IOException, InterruptedException {
        Process script = new ProcessBuilder("../ci/postgres", command)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        assertThat(script.waitFor()).as("the exit of ci/postgres " + command).isZero();
    }
}
