package dev.replicheck.runtime.internal.document;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.core.io.NumberOutput;
import org.junit.jupiter.api.Test;

class ValueTest {
    // The text is part of fingerprints, which builds on different JDKs compare.
    @Test
    void everySmallNumberOfEighthsHasItsShortestText() {
        for (int eighths = Short.MIN_VALUE; eighths <= Short.MAX_VALUE; eighths++) {
            assertEquals(
                    NumberOutput.toString(eighths / 8f, true),
                    Value.ofFloat(eighths / 8f).toString());
        }
    }
}
