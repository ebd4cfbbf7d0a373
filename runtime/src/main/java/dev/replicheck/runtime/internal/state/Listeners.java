package dev.replicheck.runtime.internal.state;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.Subscription;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A field's listeners. The list is replaced at each change, so an event can keep those subscribed at its write. */
final class Listeners<E> {
    private List<Listener> current = List.of();

    /** One subscription. */
    final class Listener implements Subscription {
        private final Consumer<? super E> code;
        private final boolean endsWithReplica;
        private boolean cancelled;

        private Listener(Consumer<? super E> code, boolean endsWithReplica) {
            this.code = code;
            this.endsWithReplica = endsWithReplica;
        }

        void hear(E event) {
            if (!cancelled) {
                code.accept(event);
            }
        }

        @Override
        public void cancel() {
            cancelled = true;
            current = current.stream().filter(other -> other != this).toList();
        }
    }

    Listener add(Consumer<? super E> code, boolean endsWithReplica) {
        Listener listener = new Listener(requireNonNull(code, "listener"), endsWithReplica);
        List<Listener> longer = new ArrayList<>(current);
        longer.add(listener);
        current = longer;
        return listener;
    }

    List<Listener> current() {
        return current;
    }

    /** Cancels those added while there was a replica, since the hooks add them again if the entity binds anew. */
    void replicaEnded() {
        for (Listener listener : current) {
            if (listener.endsWithReplica) {
                listener.cancel();
            }
        }
    }
}
