package dev.replicheck.testkit.internal.probe;

import dev.replicheck.runtime.internal.probe.FieldInfo;
import dev.replicheck.testkit.internal.invariant.NoSilentChanges;
import dev.replicheck.testkit.internal.ledger.Change;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The mutable values that game code has lately had in its hands. Each is encoded again a tick later, for I6. */
final class Loans {
    private record Loan(CopyWatch holder, Slot slot) {
        byte @Nullable [] encodeNow() {
            return holder.view.encodeNow(slot.field(), slot.key());
        }
    }

    private final Agenda agenda;
    private final Set<Loan> open = new HashSet<>();

    Loans(Agenda agenda) {
        this.agenda = agenda;
    }

    void lent(CopyWatch holder, Slot slot) {
        Loan loan = new Loan(holder, slot);
        if (open.add(loan)) {
            agenda.afterATick(() -> inspect(loan));
        }
    }

    /** Checks every mutable value of a copy, also those that game code kept from long ago. */
    static void inspectAll(CopyWatch holder) {
        for (FieldInfo field : holder.fields()) {
            if (field.values().mutable()) {
                holder.view.contents(field.id()).keySet().stream()
                        .sorted()
                        .forEach(key -> check(new Loan(holder, new Slot(field.id(), key))));
            }
        }
    }

    private void inspect(Loan loan) {
        open.remove(loan);
        Object recorded = loan.holder().copy.get(loan.slot());
        if (!loan.holder().copy.isGone() && !Change.same(loan.encodeNow(), recorded)) {
            // The change may be this tick's, with its setDirty still to come.
            agenda.afterATick(() -> {
                if (loan.holder().copy.get(loan.slot()) == recorded) {
                    check(loan);
                }
            });
        }
    }

    private static void check(Loan loan) {
        if (!loan.holder().copy.isGone()) {
            NoSilentChanges.check(loan.holder().copy, loan.slot(), loan.encodeNow());
        }
    }
}
