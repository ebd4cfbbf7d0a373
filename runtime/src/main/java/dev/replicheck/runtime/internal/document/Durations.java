package dev.replicheck.runtime.internal.document;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as people write them: a number and a unit. */
public final class Durations {
    private static final Pattern FORM = Pattern.compile("(-?[0-9]{1,22}(?:\\.[0-9]{1,9})?) ?(ns|us|ms|s|m|h)");

    private Durations() {}

    public static Optional<Duration> parse(String text) {
        Matcher match = FORM.matcher(text);
        if (!match.matches()) {
            return Optional.empty();
        }
        String secondsPerUnit = switch (match.group(2)) {
            case "ns" -> "0.000000001";
            case "us" -> "0.000001";
            case "ms" -> "0.001";
            case "m" -> "60";
            case "h" -> "3600";
            default -> "1";
        };
        BigDecimal[] parts = new BigDecimal(match.group(1))
                .multiply(new BigDecimal(secondsPerUnit))
                .divideAndRemainder(BigDecimal.ONE);
        try {
            return Optional.of(Duration.ofSeconds(
                    parts[0].longValueExact(), parts[1].movePointRight(9).longValueExact()));
        } catch (ArithmeticException tooLongOrTooFine) {
            return Optional.empty();
        }
    }

    public static String print(Duration duration) {
        BigDecimal seconds = seconds(duration);
        boolean brief = !duration.isZero() && seconds.abs().compareTo(BigDecimal.ONE) < 0;
        return seconds.movePointRight(brief ? 3 : 0).stripTrailingZeros().toPlainString() + (brief ? "ms" : "s");
    }

    @SuppressWarnings("JavaDurationGetSecondsToToSeconds")
    public static BigDecimal seconds(Duration duration) {
        return BigDecimal.valueOf(duration.getSeconds()).add(BigDecimal.valueOf(duration.getNano(), 9));
    }
}
