package dev.replicheck.simnet.internal.hook;

import static dev.replicheck.simnet.internal.agent.Hook.At.AFTER;
import static dev.replicheck.simnet.internal.agent.Hook.At.OUTSIDE;
import static dev.replicheck.simnet.internal.agent.Hook.At.READ;

import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.simnet.internal.agent.Hook;
import dev.replicheck.simnet.internal.agent.JdkAccess;
import dev.replicheck.simnet.internal.program.ProgramThread;
import dev.replicheck.simnet.internal.program.SimProcess;
import java.io.ObjectInputFilter;
import java.util.Locale;
import java.util.Objects;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.TimeZone;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The JDK's defaults and registries, which a program changes for itself alone. They would also keep its classes. */
@OutsideSimulation("it gives each process what the JVM has one of")
public final class RegistryHooks {
    private static final String LOGGING = "java.util.logging.";
    private static final String PROVIDERS = "security providers";

    private RegistryHooks() {}

    @Hook(value = LOGGING + "LogManager#manager", at = READ, within = LOGGING)
    public static Object logManager(Object real) {
        return process()
                .local(
                        "log manager",
                        Object.class,
                        () -> JdkAccess.call(JdkAccess.constructor(JdkAccess.type(LOGGING + "LogManager"))));
    }

    /** The JDK's own loggers are static and bound on first use, so they must not bind to the first process's manager. */
    @Hook(value = "jdk.internal.logger.LazyLoggers#getLazyLogger", at = OUTSIDE)
    @Hook(value = "jdk.internal.logger.LazyLoggers$LazyLoggerAccessor#createLogger", at = OUTSIDE)
    public static void loggerOfTheJdk() {}

    @Hook(value = LOGGING + "Logger#global", at = READ, within = LOGGING)
    public static Object globalLogger(Object real) {
        return process()
                .local(
                        "global logger",
                        Object.class,
                        () -> JdkAccess.call(JdkAccess.constructor(real.getClass(), String.class), "global"));
    }

    @Hook(value = LOGGING + "LogRecord#globalSequenceNumber", at = READ, within = LOGGING)
    public static AtomicLong logRecordNumbers(AtomicLong real) {
        return process().local("log records", AtomicLong.class, AtomicLong::new);
    }

    @Hook("java.lang.management.ManagementFactory#getPlatformMBeanServer")
    public static Object beanServer() {
        return process().local("bean server", Object.class, () -> {
            Class<?> factory = JdkAccess.type("javax.management.MBeanServerFactory");
            Class<?> server = JdkAccess.type("javax.management.MBeanServer");
            return ProgramThread.outside(
                    () -> JdkAccess.call(JdkAccess.staticMethod(factory, "newMBeanServer", server)));
        });
    }

    @Hook(value = "java.sql.DriverManager#registeredDrivers", at = READ, within = "java.sql.DriverManager")
    public static Object drivers(Object real) {
        return process().local("drivers", Object.class, CopyOnWriteArrayList::new);
    }

    @Hook("java.sql.DriverManager#ensureDriversInitialized")
    public static void loadDrivers() {
        if (!process()
                .local("drivers loaded", AtomicBoolean.class, AtomicBoolean::new)
                .getAndSet(true)) {
            ServiceLoader.load(JdkAccess.type("java.sql.Driver"), process().loader())
                    .forEach(registersItself -> {});
        }
    }

    @Hook(value = "sun.security.jca.Providers#providerList", at = READ, within = "sun.security.jca.Providers")
    public static Object securityProviders(Object real) {
        return process().local(PROVIDERS, Object.class, () -> real);
    }

    @Hook("sun.security.jca.Providers#setSystemProviderList")
    public static void setSecurityProviders(Object providers) {
        process().setLocal(PROVIDERS, providers);
    }

    @Hook(value = "java.security.Security#props", at = READ, within = "java.security.Security")
    public static Properties securityProperties(Properties real) {
        return process().local("security properties", Properties.class, () -> {
            Properties own = new Properties();
            own.putAll(real);
            return own;
        });
    }

    @Hook("java.io.ObjectInputFilter$Config#setSerialFilter")
    public static void setSerialFilter(ObjectInputFilter filter) {
        if (!ownSerialFilter().compareAndSet(null, Objects.requireNonNull(filter, "filter"))) {
            throw new IllegalStateException("Serial filter can only be set once");
        }
    }

    @Hook(value = "java.io.ObjectInputFilter$Config#getSerialFilter", at = AFTER)
    public static @Nullable Object serialFilter(@Nullable Object real) {
        Object own = ownSerialFilter().get();
        return own == null ? real : own;
    }

    @SuppressWarnings("unchecked")
    private static AtomicReference<@Nullable Object> ownSerialFilter() {
        return process().local("serial filter", AtomicReference.class, AtomicReference::new);
    }

    @Hook(value = "java.util.Locale#getDefault", at = AFTER)
    public static Locale locale(Locale real) {
        return process().local("locale", Locale.class, () -> real);
    }

    @Hook(value = "java.util.Locale#getDefault", at = AFTER)
    public static Locale locale(Locale real, Locale.Category category) {
        return process().local(category.name(), Locale.class, () -> real);
    }

    @Hook("java.util.Locale#setDefault")
    public static void setLocale(Locale locale) {
        process().setLocal("locale", Objects.requireNonNull(locale));
        setLocale(Locale.Category.DISPLAY, locale);
        setLocale(Locale.Category.FORMAT, locale);
    }

    @Hook("java.util.Locale#setDefault")
    public static void setLocale(Locale.Category category, Locale locale) {
        process().setLocal(category.name(), Objects.requireNonNull(locale));
    }

    @Hook(value = "java.util.TimeZone#getDefaultRef", at = AFTER)
    public static TimeZone timeZone(TimeZone real) {
        return process().local("time zone", TimeZone.class, () -> real);
    }

    @Hook("java.util.TimeZone#setDefault")
    public static void setTimeZone(@Nullable TimeZone zone) {
        process().setLocal("time zone", zone == null ? ProgramThread.outside(TimeZone::getDefault) : zone.clone());
    }

    @Hook(value = "java.util.TimeZone#setDefaultZone", at = OUTSIDE)
    public static void onceForTheJvm() {}

    private static SimProcess process() {
        return ProgramThread.calling().process();
    }
}
