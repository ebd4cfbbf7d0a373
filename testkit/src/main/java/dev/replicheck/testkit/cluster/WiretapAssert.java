package dev.replicheck.testkit.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.assertj.core.api.AbstractAssert;

/** Assertions on the messages that a wiretap has seen. */
public final class WiretapAssert extends AbstractAssert<WiretapAssert, Wiretap> {
    /** AssertJ's {@code assertThat(wiretap)} calls this. */
    public WiretapAssert(Wiretap actual) {
        super(actual, WiretapAssert.class);
    }

    /** Verifies that nothing but heartbeats was sent. */
    public WiretapAssert sawNothing() {
        return require(actual.bytes() == 0, "nothing");
    }

    /** Verifies that something was sent, and no more than this. */
    public WiretapAssert sawAtMost(long bytes) {
        return require(actual.bytes() > 0 && actual.bytes() <= bytes, "from 1 to " + bytes + " bytes");
    }

    /** Verifies that at least this much was sent. */
    public WiretapAssert sawAtLeast(long bytes) {
        return require(actual.bytes() >= bytes, "at least " + bytes + " bytes");
    }

    /** Verifies that some message held this text in UTF-8. */
    public WiretapAssert sawText(String text) {
        return require(actual.carried(text.getBytes(UTF_8)), "the text \"" + text + "\"");
    }

    /** Verifies that no message held this text in UTF-8. */
    public WiretapAssert neverSawText(String text) {
        return require(!actual.carried(text.getBytes(UTF_8)), "no text \"" + text + "\"");
    }

    private WiretapAssert require(boolean holds, String expected) {
        if (!holds) {
            throw failure("Expected %s, but saw %s", expected, actual);
        }
        return this;
    }
}
