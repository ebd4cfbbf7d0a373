package dev.replicheck.runtime.internal.document;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Escapes text for XML. Characters that XML 1.0 cannot hold in any way are written as {@code _xHHHH_}. */
final class XmlText {
    private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");
    // Without the closing underscore, which the escape of the next character could supply.
    private static final Pattern ESCAPE_START = Pattern.compile("_x\\p{XDigit}{4}");

    private XmlText() {}

    static String escape(String text) {
        StringBuilder out = new StringBuilder();
        Matcher lookalike = ESCAPE_START.matcher(text);
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            switch (c) {
                case '&' -> out.append("&amp;");
                case '<' -> out.append("&lt;");
                case '>' -> out.append("&gt;");
                case '"' -> out.append("&quot;");
                case '\t', '\n', '\r' -> out.append("&#").append((int) c).append(';');
                default -> {
                    if (c < ' '
                            || c >= 0xfffe
                            || (c == '_' && lookalike.region(i, text.length()).lookingAt())) {
                        out.append("_x").append(HexFormat.of().toHexDigits(c)).append('_');
                    } else {
                        out.append(c);
                    }
                }
            }
        }
        return out.toString();
    }

    /** Undoes what the XML parser has not. */
    static String unescape(String text) {
        return ESCAPE.matcher(text)
                .replaceAll(match ->
                        Matcher.quoteReplacement(String.valueOf((char) HexFormat.fromHexDigits(match.group(1)))));
    }
}
