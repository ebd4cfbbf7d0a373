package dev.replicheck.libraries;

import dev.replicheck.testkit.internal.run.Settings;
import dev.replicheck.testkit.internal.search.Finding;
import dev.replicheck.testkit.internal.search.Search;
import dev.replicheck.testkit.internal.search.SearchListener;
import dev.replicheck.testkit.internal.search.SearchResult;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;

/**
 * For {@code ci/real-bugs}: searches one spec, as the usual settings say. The last line that it prints sums up the
 * search, and starts with {@code passes} or {@code fails}. A failure's report comes before it.
 */
final class Hunt {
    private Hunt() {}

    public static void main(String[] args) throws ReflectiveOperationException {
        Spec spec = Spec.named(args[0]);
        SearchResult result = Search.run(spec.id(), Settings.ofSystem(Map.of()), SearchListener.CONSOLE, spec);
        if (result.findings().isEmpty()) {
            System.out.println("passes " + result.seeds() + " seeds in " + seconds(result.elapsed()));
            return;
        }
        Finding finding = result.findings().get(0);
        System.out.println(finding.error().getMessage());
        System.out.println("fails at seed " + finding.seedsTried() + " after " + seconds(finding.timeToFailure())
                + "; steps shrunk from " + finding.firstLength() + " to "
                + finding.plan().steps().size() + " in "
                + seconds(result.elapsed().minus(finding.timeToFailure())));
    }

    private static String seconds(Duration span) {
        return String.format(Locale.ROOT, "%.1f s", span.toMillis() / 1e3);
    }
}
