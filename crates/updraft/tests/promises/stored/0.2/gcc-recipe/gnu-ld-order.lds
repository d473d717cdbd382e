SECTIONS {
  .text.hot : {
    *(.text.main .text.hot.main .text.startup.main .text.exit.main .text.unlikely.main)
    *(.text.churn .text.hot.churn .text.startup.churn .text.exit.churn .text.unlikely.churn)
    *(.text.hot .text.hot.*)
  }
} INSERT BEFORE .text;
