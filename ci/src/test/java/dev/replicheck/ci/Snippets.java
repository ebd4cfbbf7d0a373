package dev.replicheck.ci;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The code that sources mark for the manual, and how a page differs from it. */
final class Snippets {
    private static final Pattern MARKED = Pattern.compile(
            "^ *// docs:begin (\\S+) *\\n(?:(.*?)^ *// docs:end \\1 *$)?", Pattern.MULTILINE | Pattern.DOTALL);
    private static final Pattern FENCE = Pattern.compile(
            "(?:^<!-- snippet: (\\S+) -->\\n)?^ *```java *\\n(.*?)^ *``` *$", Pattern.MULTILINE | Pattern.DOTALL);

    /** What comes before a fence that {@link WalkthroughTest} compiles from the page itself. */
    private static final Pattern RUN_IN_PLACE = Pattern.compile("<!-- (file|add to): .* -->\\n\\z");

    private final Map<String, String> code = new TreeMap<>();

    void read(String source) {
        Matcher marked = MARKED.matcher(source);
        for (int from = 0; marked.find(from); from = marked.end(1)) {
            String name = marked.group(1);
            if (marked.group(2) == null) {
                throw new IllegalArgumentException("The snippet " + name + " has no docs:end");
            }
            String lines = marked.group(2).replaceAll("(?m)^ *// docs:(begin|end) .*\\n", "");
            if (code.put(name, lines.stripTrailing().stripIndent().strip() + "\n") != null) {
                throw new IllegalArgumentException("Two snippets are named " + name);
            }
        }
    }

    /** The code of each snippet, by its name. */
    Map<String, String> code() {
        return code;
    }

    List<String> problemsIn(String page) {
        List<String> problems = new ArrayList<>();
        for (Matcher fence = FENCE.matcher(page); fence.find(); ) {
            String name = fence.group(1);
            String line = "line " + (page.substring(0, fence.start()).lines().count() + 1) + ": ";
            if (name == null
                    && RUN_IN_PLACE.matcher(page).region(0, fence.start()).find()) {
                continue;
            }
            if (name == null) {
                problems.add(line + "a java fence needs <!-- snippet: NAME --> on the line before it");
            } else if (!code.containsKey(name)) {
                problems.add(line + "no source has // docs:begin " + name);
            } else if (!code.get(name).equals(fence.group(2))) {
                problems.add(line + name + " differs from its source; -Dsnippets.update copies it in");
            }
        }
        return problems;
    }

    /** The page with each known snippet as its source has it. */
    String update(String page) {
        return FENCE.matcher(page).replaceAll(fence -> {
            String name = fence.group(1);
            return Matcher.quoteReplacement(
                    name == null || !code.containsKey(name)
                            ? fence.group()
                            : "<!-- snippet: " + name + " -->\n```java\n" + code.get(name) + "```");
        });
    }
}
