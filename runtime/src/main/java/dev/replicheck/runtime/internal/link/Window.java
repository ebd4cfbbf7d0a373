package dev.replicheck.runtime.internal.link;

/**
 * Keeps a line that carries less than is offered from holding old news in its buffers, which the system may grow to
 * megabytes. Once receipts show a standing queue, only a second and a half's worth of what the line lately carried may be
 * on its way. The rest waits where it can still be merged. A receipt that finds the line idle lifts the limit.
 */
final class Window {
    private static final long OPEN = Long.MAX_VALUE;
    // One late receipt may only show a stall that is over.
    private static final int RECEIPTS_TO_CLOSE = 2;
    // Well above what a reader takes before it sends a receipt, so that one always comes.
    private static final int LEAST_BYTES = 4 << 10;

    private long limitBytes = OPEN;
    private long carriedBefore;
    private int queuedReceipts;

    boolean isOpen() {
        return limitBytes == OPEN;
    }

    boolean admits(long unacknowledged) {
        return unacknowledged < limitBytes;
    }

    /**
     * Hears a receipt, of which a reader sends one a second.
     *
     * @param carried the bytes that it adds to the last
     * @param isFull whether the stream's own buffer is
     */
    void onReceipt(long carried, long unacknowledged, boolean isFull) {
        long perSecond = Math.max(carried, carriedBefore);
        carriedBefore = carried;
        queuedReceipts = isFull && unacknowledged > 2 * perSecond ? queuedReceipts + 1 : 0;
        boolean isBusy = unacknowledged > (carried + LEAST_BYTES) / 8;
        boolean closes = isOpen() ? queuedReceipts >= RECEIPTS_TO_CLOSE : isBusy;
        limitBytes = closes ? Math.max(LEAST_BYTES, perSecond * 3 / 2) : OPEN;
    }
}
