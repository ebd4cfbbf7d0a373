package dev.replicheck.simnet.internal;

import dev.replicheck.simnet.internal.trace.Trace;
import java.util.List;

/** A fault that is on or off, shown in the trace for as long as it is on. */
public final class Band {
    private final Trace trace;
    private final String kind;
    private long fault;

    public Band(Trace trace, String kind) {
        this.trace = trace;
        this.kind = kind;
    }

    public boolean isOn() {
        return fault != 0;
    }

    /** Starts the band, unless it is on. */
    public void start(String text, String... hosts) {
        if (fault == 0) {
            fault = trace.faultStarted(kind, List.of(hosts), text);
        }
    }

    /** Ends the band, and says whether it was on. */
    public boolean end() {
        boolean wasOn = isOn();
        trace.faultEnded(fault);
        fault = 0;
        return wasOn;
    }
}
