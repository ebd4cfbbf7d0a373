package dev.replicheck.testkit.internal.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.wire.StateMessage.Want;
import dev.replicheck.runtime.internal.wire.Wire;
import org.junit.jupiter.api.Test;

class FramesTest {
    @Test
    void anArrayThatANodeFillsAgainIsReadAgain() {
        Frames frames = new Frames();
        byte[] buffer = Wire.frame(new Want(new EntityId(1)));
        frames.messageIn(buffer, Wire.LENGTH_BYTES, buffer.length);

        Want next = new Want(new EntityId(2));
        System.arraycopy(Wire.frame(next), 0, buffer, 0, buffer.length);

        assertThat(frames.messageIn(buffer, Wire.LENGTH_BYTES, buffer.length)).isEqualTo(next);
    }
}
