package dev.replicheck.simnet.internal.hook;

import static dev.replicheck.simnet.internal.agent.Hook.At.AFTER;
import static dev.replicheck.simnet.internal.agent.Hook.At.OUTSIDE;
import static dev.replicheck.simnet.internal.agent.Hook.At.STATIC;

import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.simnet.internal.agent.Hook;
import dev.replicheck.simnet.internal.agent.JdkAccess;
import dev.replicheck.simnet.internal.program.ProgramThread;
import dev.replicheck.simnet.internal.program.SimProcess;
import java.util.Properties;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** The JDK's defaults and registries, which a program changes for itself alone. They would also keep its classes. */
@OutsideSimulation("it gives each process what the JVM has one of")
public final class RegistryHooks {
    private static final String LOGGING = "java.util.logging.";

    private RegistryHooks() {}

    @Hook(value = "java.util.Locale#defaultLocale", at = STATIC)
    @Hook(value = "java.util.Locale#defaultDisplayLocale", at = STATIC)
    @Hook(value = "java.util.Locale#defaultFormatLocale", at = STATIC)
    @Hook(value = "java.io.ObjectInputFilter$Config#serialFilter", at = STATIC)
    @Hook(value = "sun.security.jca.Providers#providerList", at = STATIC)
    @Hook(value = "java.rmi.server.UID#hostUnique", at = STATIC)
    public static @Nullable Object inherited(@Nullable Object real) {
        return real;
    }

    @Hook(value = "java.sql.DriverManager#registeredDrivers", at = STATIC)
    @Hook(value = "java.util.Timer#nextSerialNumber", at = STATIC)
    @Hook(value = LOGGING + "LogRecord#globalSequenceNumber", at = STATIC)
    @Hook(value = LOGGING + "FileHandler#locks", at = STATIC)
    @Hook(value = "sun.nio.ch.FileLockTable#lockMap", at = STATIC)
    @Hook(value = "sun.nio.ch.FileLockTable#queue", at = STATIC)
    public static Object empty(Object real) {
        return JdkAccess.create(real.getClass());
    }

    @Hook(value = "java.sql.DriverManager#driversInitialized", at = STATIC)
    @Hook(value = "java.rmi.server.UID#hostUniqueSet", at = STATIC)
    public static Object notYet(Object real) {
        return false;
    }

    @Hook(value = LOGGING + "LogManager#manager", at = STATIC, within = LOGGING)
    public static Object logManager(Object real) {
        return JdkAccess.create(JdkAccess.type(LOGGING + "LogManager"));
    }

    /** The JDK's own loggers are static and bound on first use, so they must not bind to the first process's manager. */
    @Hook(value = "jdk.internal.logger.LazyLoggers#getLazyLogger", at = OUTSIDE)
    @Hook(value = "jdk.internal.logger.LazyLoggers$LazyLoggerAccessor#createLogger", at = OUTSIDE)
    public static void loggerOfTheJdk() {}

    @Hook(value = LOGGING + "Logger#global", at = STATIC, within = LOGGING)
    public static Object globalLogger(Object real) {
        return JdkAccess.call(JdkAccess.constructor(real.getClass(), String.class), "global");
    }

    @Hook("java.lang.management.ManagementFactory#getPlatformMBeanServer")
    public static Object beanServer() {
        return SimProcess.local("bean server", () -> {
            Class<?> factory = JdkAccess.type("javax.management.MBeanServerFactory");
            Class<?> server = JdkAccess.type("javax.management.MBeanServer");
            return ProgramThread.outside(
                    () -> JdkAccess.call(JdkAccess.staticMethod(factory, "newMBeanServer", server)));
        });
    }

    @Hook(value = "java.security.Security#props", at = STATIC)
    public static Object securityProperties(Object real) {
        return ((Properties) real).clone();
    }

    @Hook(value = "java.util.TimeZone#getDefaultRef", at = AFTER)
    public static TimeZone timeZone(TimeZone real) {
        return SimProcess.local("time zone", () -> real);
    }

    @Hook("java.util.TimeZone#setDefault")
    public static void setTimeZone(@Nullable TimeZone zone) {
        SimProcess.setLocal("time zone", zone == null ? ProgramThread.outside(TimeZone::getDefault) : zone.clone());
    }

    @Hook(value = "java.util.TimeZone#setDefaultZone", at = OUTSIDE)
    public static void onceForTheJvm() {}
}
