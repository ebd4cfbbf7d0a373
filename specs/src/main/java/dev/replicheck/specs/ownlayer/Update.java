package dev.replicheck.specs.ownlayer;

import dev.replicheck.testkit.check.Version;
import java.util.Map;
import java.util.TreeMap;

/**
 * One line on the wire, such as {@code delta 1 7 - ann=3}.
 *
 * @param whole whether the scores are all there are
 * @param heir the node that is to lead next, or {@link #NOBODY}
 */
record Update(boolean whole, Version version, String heir, Map<String, Integer> scores) {
    static final String NOBODY = "-";

    static Update parse(String line) {
        String[] words = line.split("[ =]", -1);
        Map<String, Integer> scores = new TreeMap<>();
        for (int i = 4; i < words.length; i += 2) {
            scores.put(words[i], Integer.valueOf(words[i + 1]));
        }
        Version version = Version.of(Long.parseLong(words[1]), Long.parseLong(words[2]));
        return new Update(words[0].equals("snapshot"), version, words[3], scores);
    }

    String line() {
        StringBuilder line = new StringBuilder(whole ? "snapshot " : "delta ");
        line.append(version.epoch())
                .append(' ')
                .append(version.sequence())
                .append(' ')
                .append(heir);
        scores.forEach(
                (player, score) -> line.append(' ').append(player).append('=').append(score));
        return line.append('\n').toString();
    }
}
