package dev.replicheck.simnet.internal.channel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.util.IllegalReferenceCountException;
import org.junit.jupiter.api.Test;

class CountingAllocatorTest {
    @Test
    void referencesAreCountedAsNettyCountsThem() {
        CountingAllocator allocator = new CountingAllocator(false);
        ByteBuf buffer = allocator.buffer().writeInt(7).retain().retain(2);
        ByteBuf slice = buffer.retainedSlice();
        assertThat(buffer.refCnt()).isEqualTo(5);

        assertThat(buffer.release(3)).isFalse();
        assertThat(buffer.release()).isFalse();
        assertThat(allocator.live()).isOne();
        assertThat(slice.release()).isTrue();

        assertThat(allocator.live()).isZero();
        assertThatThrownBy(buffer::readInt).isInstanceOf(IllegalReferenceCountException.class);
        assertThatThrownBy(buffer::retain).isInstanceOf(IllegalReferenceCountException.class);
        assertThatThrownBy(buffer::release).isInstanceOf(IllegalReferenceCountException.class);
    }
}
