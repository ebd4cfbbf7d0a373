package dev.replicheck.runtime.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Properties;
import java.util.regex.Pattern;

/**
 * Where a PostgreSQL store is, and how to log in.
 *
 * <p>The driver and the pool quote URLs in their logs and errors. So the parameters are split off here and reach only the
 * driver, as properties. A URL that may have a password in any other place is refused, and not quoted.
 */
final class PostgresUrl {
    static final String SCHEME = "jdbc:postgresql:";

    private static final String HOST = "([\\w.-]+|\\[[\\p{XDigit}:.]+])(:\\d{1,5})?";
    private static final Pattern PLACE = Pattern.compile(SCHEME + "(//" + HOST + "(," + HOST + ")*/)?[^/:@;&=\\s]*");
    private static final String FORM = "The store's URL is not of the form " + SCHEME
            + "//HOST:PORT/DATABASE?user=NAME&password=SECRET. In a value, write % as %25, & as %26 and + as %2B";

    private final String place;
    private final Properties parameters;

    private PostgresUrl(String place, Properties parameters) {
        this.place = place;
        this.parameters = parameters;
    }

    static PostgresUrl parse(String url) {
        String[] parts = url.split("\\?", 2);
        if (!PLACE.matcher(parts[0]).matches()) {
            throw new IllegalArgumentException(FORM);
        }
        Properties parameters = new Properties();
        parameters.setProperty("ApplicationName", "Replicheck");
        // Longer than the statement's own time-out, so that it ends only a wait for a server that has gone.
        parameters.setProperty("socketTimeout", "40");
        parameters.setProperty("tcpKeepAlive", "true");
        // Details quote rows, which hold players' tokens.
        parameters.setProperty("logServerErrorDetail", "false");
        for (String parameter : parts.length == 1 ? new String[0] : parts[1].split("&", -1)) {
            String[] pair = parameter.split("=", 2);
            String value = pair.length == 1 ? "" : decode(pair[1]);
            if (!pair[0].endsWith("password") && value.toLowerCase(Locale.ROOT).contains("password=")) {
                throw new IllegalArgumentException(FORM);
            }
            parameters.setProperty(pair[0], value);
        }
        return new PostgresUrl(parts[0], parameters);
    }

    /** Sets the password, unless the URL has one. */
    void offerPassword(String password) {
        parameters.putIfAbsent("password", password);
    }

    static boolean hasDriver() {
        try {
            DriverManager.getDriver(SCHEME + "any");
            return true;
        } catch (SQLException none) {
            return false;
        }
    }

    Connection connect() throws SQLException {
        Driver driver = DriverManager.getDriver(place);
        return driver.connect(place, parameters);
    }

    /** Returns the URL with no parameter but the schema, which is part of where the store is. */
    @Override
    public String toString() {
        String schema = parameters.getProperty("currentSchema");
        return schema == null ? place : place + "?currentSchema=" + schema;
    }

    @SuppressWarnings("UnusedException") // Its message quotes the value.
    private static String decode(String value) {
        try {
            return URLDecoder.decode(value, UTF_8);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(FORM);
        }
    }
}
