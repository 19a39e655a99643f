/** How many of the newest audit records the dashboard works with. */
export const ACTIVITY_KEPT = 2000
