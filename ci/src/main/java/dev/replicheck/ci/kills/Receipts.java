package dev.replicheck.ci.kills;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The checker, which uses nothing of the runtime. It has the coins that bots printed as saved, and looks for the text of each
 * in the bytes of the database's table.
 */
final class Receipts {
    static final String URL = "REPLICHECK_POSTGRES_URL";
    static final String SAVED = "saved ";

    private static final Pattern COIN = Pattern.compile("<[a-z]+ \\d+\\.\\d+>");

    private final List<String> coins = new ArrayList<>();

    static String coin(String player, String start, int serial) {
        return "<" + player + " " + start + "." + serial + ">";
    }

    synchronized void hear(String line) {
        if (line.startsWith(SAVED) && line.endsWith(">")) {
            coins.add(line.substring(SAVED.length()));
        }
    }

    synchronized int count() {
        return coins.size();
    }

    /** Returns the players who have had a receipt since there were this many. */
    synchronized Set<String> playersSince(int count) {
        Set<String> players = new LinkedHashSet<>();
        coins.subList(count, coins.size()).forEach(coin -> players.add(coin.substring(1, coin.indexOf(' '))));
        return players;
    }

    synchronized List<String> lost() throws SQLException {
        Set<String> stored = new HashSet<>();
        try (Connection database = DriverManager.getConnection(System.getenv(URL));
                Statement sql = database.createStatement();
                ResultSet row = sql.executeQuery("SELECT data FROM replicheck_records WHERE data IS NOT NULL")) {
            while (row.next()) {
                COIN.matcher(new String(row.getBytes(1), ISO_8859_1))
                        .results()
                        .forEach(coin -> stored.add(coin.group()));
            }
        }
        return coins.stream().filter(coin -> !stored.contains(coin)).toList();
    }
}
