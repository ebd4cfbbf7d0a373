package dev.replicheck.runtime;

import dev.replicheck.runtime.binding.NetworkContext;
import dev.replicheck.runtime.codec.Codec;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.internal.codec.Constructors;
import dev.replicheck.runtime.internal.document.AtomicFile;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.game.GameSettings;
import dev.replicheck.runtime.internal.game.InterestRange;
import dev.replicheck.runtime.internal.game.Level;
import dev.replicheck.runtime.internal.game.SchemaFile;
import dev.replicheck.runtime.reflect.ComponentTypes;
import dev.replicheck.runtime.slice.Slice;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** One game's definition: its types, its codecs and its start-up. It is immutable. Nodes may run different builds of it. */
public final class Game {
    static {
        GameDefinition.ACCESS.grant(Game.class, it -> it.core);
    }

    private final GameSettings settings;
    private final GameDefinition core;

    private Game(GameSettings settings) {
        this.settings = settings;
        this.core = new GameDefinition(settings);
    }

    /** Returns a game of these components, each created by its constructor without arguments. */
    @SafeVarargs
    public static Game of(Class<? extends Component>... types) {
        return builder().components(types).build();
    }

    /** Starts a definition. */
    public static Builder builder() {
        return new Builder(new GameSettings());
    }

    /** Starts a definition that is at first the same as this one. */
    public Builder toBuilder() {
        return new Builder(settings.copy());
    }

    /** Returns the time between a worker's ticks. */
    public Duration tickPeriod() {
        return Duration.ofNanos(core.tickNanos());
    }

    /** Returns the game's components and the built-in ones, for reading and editing its slices. */
    public ComponentTypes componentTypes() {
        return core.componentTypes();
    }

    /**
     * Writes the names and shapes of all that this build sends and saves, as text to check in. A test can then say whether
     * a later build can follow this one.
     */
    public void writeSchema(Path file) {
        AtomicFile.save(file, SchemaFile.of(core));
    }

    /** Collects the parts of a game. */
    public static final class Builder {
        private final GameSettings settings;

        private Builder(GameSettings settings) {
            this.settings = settings;
        }

        /** Registers components that are created by their constructors without arguments. */
        @SafeVarargs
        public final Builder components(Class<? extends Component>... types) {
            for (Class<? extends Component> type : types) {
                Supplier<? extends Component> constructor = Constructors.withoutArguments(type);
                settings.components.put(type, node -> constructor.get());
                settings.constructed.add(type);
            }
            return this;
        }

        /** Registers a component with the factory that each node creates it with. It replaces an earlier factory. */
        public <T extends Component> Builder component(Class<T> type, Function<Node, T> factory) {
            settings.components.put(type, factory);
            settings.constructed.remove(type);
            return this;
        }

        /**
         * Gives an {@code added} component to every entity that has an {@code existing} one and lacks it: as it is spawned,
         * restored from an older record, or received from an older build. Both must be registered.
         */
        public Builder addTo(Class<? extends Component> existing, Class<? extends Component> added) {
            settings.additions.add(new GameSettings.Addition(existing, added));
            return this;
        }

        /** Registers how a type is encoded. */
        public <T> Builder codec(Class<T> type, Codec<T> codec) {
            settings.codecs.add(types -> types.register(type, codec));
            return this;
        }

        /** Registers explicit chunks, with their data sets and RPCs. */
        public Builder network(Consumer<NetworkContext> registration) {
            registration.accept(settings.chunks::put);
            return this;
        }

        /**
         * Places a slice in the world from the start, with {@link Slice#staticId static ids}. Each node makes its own
         * copies from it, and a node whose export of it differs is refused.
         *
         * @throws dev.replicheck.runtime.reflect.InvalidDataException if an entity has a chunk and no binding
         */
        public Builder level(Slice level) {
            settings.levels.add(Level.of(level));
            return this;
        }

        /** Adds code that each worker runs when it has joined, before its first spawn; and again after a crash. */
        public Builder onWorkerStart(Consumer<WorkerNode> startUp) {
            settings.workerStart.add(startUp);
            return this;
        }

        /**
         * Gives each player a {@link WorkerNode#findOrSpawn keyed entity} of their own, which is loaded or spawned when
         * their session begins and unloaded when it ends. Call it again for a second one, such as a mailbox.
         *
         * @param avatar describes it for a player's name. Its name is its key, so that must differ between players
         */
        public Builder avatar(Function<String, Spawn<?>> avatar) {
            settings.avatars.add(avatar);
            return this;
        }

        /** Adds code that each client runs before it connects; and again after a crash. */
        public Builder onClientStart(Consumer<ClientNode> startUp) {
            settings.clientStart.add(startUp);
            return this;
        }

        /**
         * Has gateways ask {@code check} about each connection. Without one they take a client's word for its name, and so
         * listen only on loopback. Only the gateways' game needs it.
         */
        public Builder login(LoginCheck check) {
            settings.login = Objects.requireNonNull(check, "check");
            return this;
        }

        /** Sets each gateway's limits on connections, handshakes and clients' traffic. */
        public Builder limits(Limits limits) {
            settings.limits = Objects.requireNonNull(limits, "limits");
            return this;
        }

        /** Sets the ticks per second, from 1 to 1,000. The default is 60. */
        public Builder tickRate(int ticksPerSecond) {
            if (ticksPerSecond < 1 || ticksPerSecond > 1000) {
                throw new IllegalArgumentException("The tick rate must be from 1 to 1000, not " + ticksPerSecond);
            }
            settings.tickRate = ticksPerSecond;
            return this;
        }

        /**
         * Sets how many times a second clients are sent what has changed, from 1 to 1,000. The ticks in between arrive as
         * one: the last values, then every reliable RPC. By default, and at or above the tick rate, each tick is sent as
         * it ends.
         */
        public Builder sendRate(int sendsPerSecond) {
            if (sendsPerSecond < 1 || sendsPerSecond > 1000) {
                throw new IllegalArgumentException("The send rate must be from 1 to 1000, not " + sendsPerSecond);
            }
            settings.sendRate = sendsPerSecond;
            return this;
        }

        /** Splits the world between the workers. Without containers, every worker ghosts every entity. */
        public Builder containers(Containers containers) {
            settings.grid = containers.grid;
            return this;
        }

        /**
         * Limits each client to the entities near one that its player owns. An entity is gained within {@code enter} and
         * lost beyond {@code leave}. Owned entities, and those without a position, are always in range; without this, all
         * are. An {@link AudienceComponent} can waive the range, or shut out players who are in it.
         */
        public Builder interest(float enter, float leave) {
            settings.interest = new InterestRange(enter, leave);
            return this;
        }

        /**
         * Returns the game.
         *
         * @throws IllegalArgumentException for a replicated field that is declared wrongly, naming class and field
         */
        public Game build() {
            return new Game(settings.copy());
        }
    }
}
