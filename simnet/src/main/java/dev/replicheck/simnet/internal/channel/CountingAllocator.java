package dev.replicheck.simnet.internal.channel;

import io.netty.buffer.AbstractByteBufAllocator;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.CompositeByteBuf;
import io.netty.buffer.UnpooledHeapByteBuf;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Plain heap buffers, counted until they are released. Netty's own leak detector samples at random and waits for the
 * garbage collector, so it would not fail the same run twice.
 */
final class CountingAllocator extends AbstractByteBufAllocator {
    private final @Nullable Set<Site> sites;
    private int live;

    /** Where a buffer was allocated. */
    static final class Site extends Exception {
        private static final long serialVersionUID = 1L;

        Site(String what, boolean withStack) {
            super(what, null, false, withStack);
        }
    }

    CountingAllocator(boolean keepsSites) {
        sites = keepsSites ? new LinkedHashSet<>() : null;
    }

    int live() {
        return live;
    }

    /** Where the oldest live buffer came from, if sites are kept. */
    @Nullable
    Site oldestSite() {
        return sites == null || sites.isEmpty() ? null : sites.iterator().next();
    }

    /** Takes over bytes that came from the network. */
    ByteBuf received(byte[] bytes, String from) {
        return new Counted(
                bytes, sites == null ? null : new Site("was read from " + from + " and never released", false));
    }

    /**
     * Whether NIO would copy a buffer when it is written, which it does unless the buffer is direct. Those of a host
     * stand for direct ones, unless they were asked for as heap buffers.
     */
    static boolean isCopiedOnWrite(ByteBuf buffer) {
        if (!(buffer.alloc() instanceof CountingAllocator)) {
            return !buffer.isDirect();
        }
        ByteBuf root = buffer;
        while (root.unwrap() != null) {
            root = root.unwrap();
        }
        if (root instanceof CompositeByteBuf parts) {
            for (ByteBuf part : parts) {
                if (isCopiedOnWrite(part)) {
                    return true;
                }
            }
        }
        return root instanceof Counted counted && counted.askedForHeap;
    }

    @Override
    protected ByteBuf newHeapBuffer(int initialCapacity, int maxCapacity) {
        Counted buffer = newDirectBuffer(initialCapacity, maxCapacity);
        buffer.askedForHeap = true;
        return buffer;
    }

    @Override
    protected Counted newDirectBuffer(int initialCapacity, int maxCapacity) {
        return new Counted(initialCapacity, maxCapacity, sites == null ? null : new Site("was allocated", true));
    }

    @Override
    public ByteBuf buffer() {
        return directBuffer();
    }

    @Override
    public ByteBuf buffer(int initialCapacity) {
        return directBuffer(initialCapacity);
    }

    @Override
    public ByteBuf buffer(int initialCapacity, int maxCapacity) {
        return directBuffer(initialCapacity, maxCapacity);
    }

    @Override
    public ByteBuf ioBuffer() {
        return directBuffer();
    }

    @Override
    public ByteBuf ioBuffer(int initialCapacity) {
        return directBuffer(initialCapacity);
    }

    @Override
    public CompositeByteBuf compositeHeapBuffer(int maxNumComponents) {
        return new CompositeByteBuf(this, false, maxNumComponents);
    }

    @Override
    public CompositeByteBuf compositeDirectBuffer(int maxNumComponents) {
        return compositeHeapBuffer(maxNumComponents);
    }

    @Override
    public boolean isDirectBufferPooled() {
        return false;
    }

    private final class Counted extends UnpooledHeapByteBuf {
        private final @Nullable Site site;
        private boolean askedForHeap;

        Counted(int initialCapacity, int maxCapacity, @Nullable Site site) {
            super(CountingAllocator.this, initialCapacity, maxCapacity);
            this.site = count(site);
        }

        Counted(byte[] bytes, @Nullable Site site) {
            super(CountingAllocator.this, bytes, Integer.MAX_VALUE);
            this.site = count(site);
        }

        // One thread uses a host's buffers, so the usual case needs no atomic update.
        @Override
        public ByteBuf retain() {
            int count = refCnt();
            if (count == 0) {
                return super.retain();
            }
            setRefCnt(count + 1);
            return this;
        }

        @Override
        public boolean release() {
            int count = refCnt();
            if (count == 0) {
                return super.release();
            }
            setRefCnt(count - 1);
            if (count == 1) {
                deallocate();
            }
            return count == 1;
        }

        @Override
        protected void deallocate() {
            super.deallocate();
            live--;
            if (sites != null) {
                sites.remove(site);
            }
        }
    }

    private @Nullable Site count(@Nullable Site site) {
        live++;
        if (sites != null) {
            sites.add(site);
        }
        return site;
    }
}
