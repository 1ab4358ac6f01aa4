"""The pages on which a student practises, and a teacher makes and marks exercises."""

from fastapi import APIRouter

from explorer.web.teaching import exercise_routes, practice_routes

router = APIRouter()
router.include_router(practice_routes.router)
router.include_router(exercise_routes.router)
