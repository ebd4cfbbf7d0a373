package dev.replicheck.specs.bazaar;

import static dev.replicheck.specs.bazaar.Item.GOLD;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.VisibleTo;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.reflect.SavedAs;
import dev.replicheck.runtime.rpc.CallRefusedException;
import dev.replicheck.runtime.rpc.DurableRpc;
import dev.replicheck.runtime.rpc.Request0;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;
import dev.replicheck.runtime.rpc.Rpc2;
import dev.replicheck.runtime.rpc.RpcContext;
import java.time.LocalDate;
import java.time.ZoneOffset;

/** The bazaar's second build. It renames a component and several fields, changes a record, and adds a component. */
@SuppressWarnings("SameNameButDifferent") // Two builds have classes of the same names.
final class NextBuild {
    private NextBuild() {}

    static Game online(Accounts accounts) {
        return Bazaar.town(accounts)
                .components(Mailbox.class, Wages.class, Title.class)
                .avatar(player -> Bazaar.hero(player).with(Mailbox.class).with(Wages.class))
                .addTo(Hero.class, Title.class)
                .build();
    }

    /** New, and given to the heroes of the first build too. */
    static final class Title extends NetworkBehaviour {
        @Persist
        final NetworkVariable<String> text = new NetworkVariable<>("");

        final Rpc<String> choose = Rpc.toAuthority().handle((title, call) -> text.set(title));
    }

    @SavedAs(value = "Wages", formerly = "DailyReward")
    static final class Wages extends NetworkBehaviour {
        @Persist(formerly = "claims")
        final NetworkVariable<Integer> daysPaid = new NetworkVariable<>(0);

        @Persist
        @VisibleTo(Audience.WORKERS)
        private final NetworkVariable<Long> lastDay = new NetworkVariable<>(0L);

        final Request0<Integer> claim = Rpc.toAuthority().answer(call -> {
            long today = LocalDate.ofInstant(node().calendar(), ZoneOffset.UTC).toEpochDay();
            if (today <= lastDay.get()) {
                throw new CallRefusedException("Come back tomorrow");
            }
            lastDay.set(today);
            daysPaid.set(daysPaid.get() + 1);
            Bag bag = entity().get(Bag.class);
            bag.add(GOLD.times(DailyReward.GOLD_A_DAY));
            return bag.count(GOLD);
        });
    }

    /** Read by position, its stamp would be taken for gold. */
    record Letter(int stamp, @Persist(formerly = "gold") int coins, String from) {}

    static final class Mailbox extends NetworkBehaviour {
        static final int STAMP = 7001;

        @Persist(formerly = "letters")
        @VisibleTo(Audience.OWNER)
        final NetworkMap<Integer, Letter> inbox = new NetworkMap<>();

        final Rpc2<String, Integer> send = Rpc.toAuthority().handle(this::onSend);

        final Rpc0 collect = Rpc.toAuthority().handle(call -> {
            inbox.values().forEach(this::pocket);
            inbox.clear();
        });

        private final Rpc<Letter> deliver = Rpc.toAuthority().fromWorkersOnly().handle((letter, call) -> {
            if (inbox.size() == dev.replicheck.specs.bazaar.Mailbox.CAPACITY) {
                throw new CallRefusedException("That mailbox is full");
            }
            inbox.add(inbox.size(), letter);
        });

        @Persist(formerly = "post")
        private final DurableRpc<Mailbox, Letter> courier =
                Rpc.durable(to -> to.deliver, (to, letter, call) -> call.onRefusal(reason -> pocket(letter)));

        private void onSend(String player, int coins, RpcContext call) {
            if (coins < 1 || !Bazaar.isValidName(player)) {
                throw new CallRefusedException("A letter needs a name and some gold");
            }
            entity().get(Bag.class).take(GOLD.times(coins));
            courier.send(EntityRef.ofKey(Hero.keyOf(player)), new Letter(STAMP, coins, owner().orElseThrow()));
        }

        private void pocket(Letter letter) {
            entity().get(Bag.class).add(GOLD.times(letter.coins()));
        }
    }
}
