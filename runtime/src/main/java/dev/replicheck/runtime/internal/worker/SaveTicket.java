package dev.replicheck.runtime.internal.worker;

import dev.replicheck.runtime.PendingSave;
import java.util.ArrayList;
import java.util.List;

/** One promise of a save. */
final class SaveTicket implements PendingSave {
    private final List<Runnable> actions = new ArrayList<>();
    private boolean saved;

    void complete(WorkerApi node) {
        saved = true;
        actions.forEach(action -> node.whenRunning(() -> node.guard("an action that waited for a save", action)));
        actions.clear();
    }

    @Override
    public boolean isSaved() {
        return saved;
    }

    @Override
    public void then(Runnable action) {
        if (saved) {
            action.run();
        } else {
            actions.add(action);
        }
    }
}
