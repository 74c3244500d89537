/* Partners are work-items that can wait for one another without the rest of their group: a warp
 * where PTX gives its instructions, and else each work-item alone. All of them must get to each of
 * these functions. Nothing assumes that they run in lockstep. */

#if HAS_PTX && WARP > 1

enum { PARTNERS = WARP };

INLINE bool any_in_packet(flags set) {
    int vote;
    __asm__ volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; vote.sync.any.pred p, p, 0xffffffff;"
                     "  selp.s32 %0, 1, 0, p; }"
                     : "=r"(vote)
                     : "r"((int)any_lane(set)));
    return vote;
}

/* A bit for each partner that has a lane set. */
INLINE uint partner_bits(flags set) {
    uint bits;
    __asm__ volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
                     : "=r"(bits)
                     : "r"((int)any_lane(set)));
    return bits;
}

/* What one partner gives for `own`. */
INLINE reals from_partner(reals own, int partner) {
    union {
        reals all;
        uint word[sizeof(reals) / 4];
    } value = {own};
    UNROLL for (int i = 0; i < sizeof(reals) / 4; i++) {
        __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;"
                         : "+r"(value.word[i])
                         : "r"(partner));
    }
    return value.all;
}

/* Lets them read what they have written to local memory. */
INLINE void await_partners(void) {
    __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory");
}

#else

enum { PARTNERS = 1 };

#define any_in_packet any_lane
#define partner_bits(set) ((uint)any_lane(set))
#define from_partner(own, partner) (own)
#define await_partners()

#endif

INLINE int place_among_partners(void) {
    return get_local_id(0) % PARTNERS;
}
