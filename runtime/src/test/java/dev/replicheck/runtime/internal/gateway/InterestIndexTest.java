package dev.replicheck.runtime.internal.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.game.InterestRange;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.Envelope;
import dev.replicheck.runtime.internal.wire.LinkMessage.ClientHello;
import dev.replicheck.runtime.internal.wire.Reach;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import dev.replicheck.runtime.internal.wire.Viewers;
import dev.replicheck.runtime.internal.wire.Wire;
import dev.replicheck.runtime.math.Vec3;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The index against a search of every pair, while entities come, move, change hands and go. */
@Tag("C1")
class InterestIndexTest {
    private static final List<String> PLAYERS = List.of("ann", "bob", "cy");
    private static final List<Viewers> AUDIENCES = List.of(
            Viewers.EVERYONE, Viewers.EVERYONE, Viewers.chosen(List.of("ann")), Viewers.chosen(List.of("ann", "bob")));

    private final Random random = new Random(1);
    private final Interest interest = new Interest(new InterestRange(50, 60));
    private final List<Feed> feeds = PLAYERS.stream().map(this::attach).toList();
    private final List<CachedEntity> entities = new ArrayList<>();

    @Test
    void itFindsWhatComparingEveryPairFinds() {
        for (int step = 0; step < 500; step++) {
            change();

            for (Feed feed : feeds) {
                assertThat(interest.gainsOf(feed))
                        .containsExactlyInAnyOrderElementsOf(entities.stream()
                                .filter(entity -> sees(feed, entity, 50))
                                .toList());
                assertThat(entities)
                        .allMatch(entity -> interest.wants(feed, entity, true) == sees(feed, entity, 60)
                                && interest.gainersOf(entity).contains(feed) == sees(feed, entity, 50));
            }
        }
    }

    @Test
    void aPlayerIsForgottenWithTheLastThingThatNamesThem() {
        for (int step = 0; step < 100; step++) {
            change();
        }

        feeds.forEach(interest::onDetached);
        entities.forEach(interest::remove);

        assertThat(feeds).noneMatch(feed -> interest.player(feed.player) == feed.viewer);
    }

    private void change() {
        int kind = entities.size() < 12 ? 0 : 1 + random.nextInt(5);
        if (kind == 0) {
            entities.add(new CachedEntity(stateOf(anyOwner(), random.nextInt(8) == 0 ? null : anySpot(), anyReach())));
            interest.put(entities.get(entities.size() - 1), pick(AUDIENCES));
            return;
        }
        CachedEntity entity = pick(entities);
        Envelope was = entity.envelope();
        if (kind == 1) {
            entities.remove(entity);
            interest.remove(entity);
        } else if (kind == 2) {
            entity.apply(stateOf(anyOwner(), was.position(), anyReach()));
            interest.put(entity, pick(AUDIENCES));
        } else {
            Vec3 to = was.position() == null
                    ? anySpot()
                    : was.position().plus(anySpot().times(0.2f));
            entity.apply(stateOf(was.owner(), to, was.reach()));
            interest.onMoved(entity);
        }
    }

    private boolean sees(Feed feed, CachedEntity entity, float range) {
        Vec3 position = entity.envelope().position();
        return interest.admitted(entity).includes(feed.player, null)
                && (position == null
                        || entity.envelope().reach().anyDistance()
                        || entities.stream()
                                .map(CachedEntity::envelope)
                                .anyMatch(own -> feed.player.equals(own.owner())
                                        && own.position() != null
                                        && own.position().distanceTo(position) <= range));
    }

    private Feed attach(String player) {
        ClientHello hello =
                new ClientHello(Wire.PROTOCOL, player, new UUID(1, 2), 1, 1, 1, Bytes.NONE, List.of(), Bytes.NONE);
        Feed feed = new Feed(null, interest, null, hello, 1);
        interest.onAttached(feed);
        return feed;
    }

    private static Snapshot stateOf(String owner, Vec3 position, Reach reach) {
        Envelope envelope = new Envelope(new EntityId(1), EntityVersion.NONE, 0, owner, position, reach);
        return new Snapshot(envelope, Bytes.NONE, List.of(), 0, List.of());
    }

    private String anyOwner() {
        return random.nextInt(4) == 0 ? null : pick(PLAYERS);
    }

    private Vec3 anySpot() {
        return new Vec3(random.nextInt(200) - 100, random.nextInt(20) - 10, random.nextInt(200) - 100);
    }

    private Reach anyReach() {
        return new Reach(Viewers.EVERYONE, null, random.nextInt(8) == 0);
    }

    private <T> T pick(List<T> from) {
        return from.get(random.nextInt(from.size()));
    }
}
