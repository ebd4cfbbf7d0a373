package dev.replicheck.runtime.internal.document;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.StringLength;

class ErrorTextTest {
    @Property(tries = 500, seed = "1")
    void aNameIsSuggestedIfFewEditsLeadToIt(
            @ForAll @CharRange(from = 'a', to = 'c') @StringLength(min = 1, max = 9) String typed,
            @ForAll @CharRange(from = 'a', to = 'c') @StringLength(max = 9) String known) {
        int allowed = Math.min(typed.length() - 1, Math.max(2, typed.length() / 3));

        assertThat(ErrorText.unknown("name", typed, List.of(known)).contains("did you mean"))
                .isEqualTo(isWithin(allowed, typed, known));
    }

    private static boolean isWithin(int edits, String one, String other) {
        if (edits < 0 || one.isEmpty() || other.isEmpty()) {
            return one.length() + other.length() <= edits;
        }
        return isWithin(edits - (one.charAt(0) == other.charAt(0) ? 0 : 1), one.substring(1), other.substring(1))
                || isWithin(edits - 1, one.substring(1), other)
                || isWithin(edits - 1, one, other.substring(1));
    }
}
