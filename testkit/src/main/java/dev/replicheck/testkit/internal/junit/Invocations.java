package dev.replicheck.testkit.internal.junit;

import dev.replicheck.testkit.internal.run.Settings;
import dev.replicheck.testkit.internal.search.Search;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;

/** A search's runs as JUnit pulls them. JUnit runs each before it asks for the next, which is what lets them adapt. */
final class Invocations implements Iterator<TestTemplateInvocationContext> {
    private static final int MOST_PASSED_OVER = 20_000;

    private final Search search;
    private final Settings settings;
    private @Nullable RunInvocation last;
    private int passedOver;

    Invocations(Search search, Settings settings) {
        this.search = search;
        this.settings = settings;
    }

    @Override
    public boolean hasNext() {
        if (last != null) {
            // When an IDE or a re-run selects one invocation by its number, JUnit passes over all the others. The
            // pending run is offered until it is taken, so the one selected runs the last failure.
            passedOver += last.wasPassedOver() ? 1 : 0;
            if (passedOver == MOST_PASSED_OVER) {
                search.abandon();
            }
            last = null;
        }
        return search.pending() != null;
    }

    @Override
    public TestTemplateInvocationContext next() {
        Search.Attempt attempt = search.pending();
        if (attempt == null) {
            throw new NoSuchElementException();
        }
        last = new RunInvocation(search, attempt, settings);
        return last;
    }
}
