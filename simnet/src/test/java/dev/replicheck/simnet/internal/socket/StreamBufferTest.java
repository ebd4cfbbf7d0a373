package dev.replicheck.simnet.internal.socket;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class StreamBufferTest {
    @Test
    void afterABurstItShrinksAndKeepsWhatIsUnread() {
        StreamBuffer buffer = new StreamBuffer();
        byte[] burst = new byte[100_000];
        burst[burst.length - 1] = 7;
        buffer.write(burst, 0, burst.length);
        buffer.take(burst.length - 1);

        buffer.write(new byte[] {8, 9}, 0, 2);

        int index = buffer.take(3);
        assertThat(Arrays.copyOfRange(buffer.bytes, index, index + 3)).containsExactly(7, 8, 9);
        assertThat(buffer.bytes).hasSizeLessThan(1_000);
    }
}
