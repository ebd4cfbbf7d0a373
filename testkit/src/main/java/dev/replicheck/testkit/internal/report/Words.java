package dev.replicheck.testkit.internal.report;

/** Numbers as reports say them. {@code String.format} would load the JDK's locale data at the end of every test. */
public final class Words {
    private Words() {}

    /** Such as "1,200". */
    public static String number(long number) {
        return Long.toString(number).replaceAll("(?<=\\d)(?=(\\d{3})+$)", ",");
    }

    /** Such as "1,200 seeds". */
    public static String count(long number, String noun) {
        return number(number) + " " + noun + (number == 1 ? "" : "s");
    }
}
