package io.fatbin.cuda.testkit;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Marks scenarios that must start with an empty cache. Others get a {@link WarmFolder}. */
@Retention(RetentionPolicy.RUNTIME)
public @interface ColdCache {}
