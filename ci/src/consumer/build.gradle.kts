// The same project under Gradle. Nothing here forwards settings or shows failures in full.
plugins {
    java
}

repositories {
    mavenLocal { content { includeGroup("dev.replicheck") } }
    mavenCentral()
}

dependencies {
    testImplementation("dev.replicheck:replicheck-testkit:0.2.0")

    // Spring Boot's BOM, in the version that -Pboot names.
    providers.gradleProperty("boot").orNull?.let {
        testImplementation(enforcedPlatform("org.springframework.boot:spring-boot-dependencies:$it"))
        testImplementation("ch.qos.logback:logback-classic")
    }
}

tasks.test {
    useJUnitPlatform()
}

tasks.register<JavaExec>("soak") {
    classpath = sourceSets.test.get().runtimeClasspath
    mainClass = "dev.replicheck.testkit.soak.Soak"
    systemProperty("replicheck.output", "build/replicheck/soak")
}
